package dev.sluice.client.column;

import dev.sluice.client.ProtocolException;
import dev.sluice.client.sql.Sql;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code Enum8} and {@code Enum16}, stored as codes. Values are the labels. */
public final class EnumColumn extends IntegerColumn {
    private final Map<String, Integer> codes;
    private final int[] sortedCodes;
    private final String[] labels;

    EnumColumn(String type, int width, Map<String, Integer> codes) {
        super(type, width, Short.MIN_VALUE, Short.MAX_VALUE);
        this.codes = Map.copyOf(codes);
        var sorted =
                codes.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList();
        sortedCodes = sorted.stream().mapToInt(Map.Entry::getValue).toArray();
        labels = sorted.stream().map(Map.Entry::getKey).toArray(String[]::new);
    }

    /** The code of each label. */
    public Map<String, Integer> codes() {
        return codes;
    }

    @Override
    public boolean holds(long code) {
        return label(code) != null;
    }

    @Override
    public void appendZero() {
        appendLong(sortedCodes[0]);
    }

    @Override
    public String get(int row) {
        String label = label(getLong(row));
        if (label == null) throw new ProtocolException("the stored code " + getLong(row) + " is not in " + type());
        return label;
    }

    private @Nullable String label(long code) {
        int index = code == (int) code ? Arrays.binarySearch(sortedCodes, (int) code) : -1;
        return index < 0 ? null : labels[index];
    }

    @Override
    void appendValue(Object value) {
        switch (value) {
            case Enum<?> constant -> appendValue(constant.name());
            case Integer code -> appendLong(code);
            case String label -> {
                Integer code = codes.get(label);
                if (code == null)
                    throw new IllegalArgumentException(Sql.string(label) + " is not a label of " + type());
                appendLong(code);
            }
            default -> throw wrongClass(value);
        }
    }
}
