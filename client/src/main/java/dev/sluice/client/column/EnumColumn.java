package dev.sluice.client.column;

import dev.sluice.client.sql.Sql;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code Enum8} and {@code Enum16}, stored as codes. Values are the labels. */
public final class EnumColumn extends IntegerColumn {
    private final Map<String, Integer> codes;
    private final int firstCode;
    private final @Nullable String[] labels;

    EnumColumn(String type, int width, Map<String, Integer> codes) {
        super(type, width, Short.MIN_VALUE, Short.MAX_VALUE);
        this.codes = Map.copyOf(codes);
        firstCode = Collections.min(codes.values());
        labels = new String[Collections.max(codes.values()) - firstCode + 1];
        for (var entry : codes.entrySet()) labels[entry.getValue() - firstCode] = entry.getKey();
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
        appendLong(firstCode);
    }

    @Override
    public String get(int row) {
        String label = label(getLong(row));
        if (label == null) throw new IllegalStateException("the stored code " + getLong(row) + " is not in " + type());
        return label;
    }

    private @Nullable String label(long code) {
        return code >= firstCode && code < firstCode + labels.length ? labels[(int) code - firstCode] : null;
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
