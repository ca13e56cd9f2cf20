package dev.sluice.client.column;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code Dynamic}: a value of any type in each row. A value's class decides its type, unless it is a {@link TypedValue}.
 * Members come and go with their values, so a tag means nothing outside its block.
 */
public final class DynamicColumn extends UnionColumn {
    static final int DEFAULT_MAX_TYPES = 32;
    static final int MAX_TYPES = 254;

    final int maxTypes;
    final TypeParser parser;
    private final String objectType;
    private final Map<String, Integer> tags = new HashMap<>();

    private @Nullable DynamicReader reader;
    private @Nullable DynamicWriter writer;

    DynamicColumn(String type, int maxTypes, String objectType, TypeParser parser) {
        super(type);
        this.maxTypes = maxTypes;
        this.objectType = objectType;
        this.parser = new TypeParser(parser.serverZone(), parser.depth(), false);
    }

    static String name(int maxTypes) {
        return maxTypes == DEFAULT_MAX_TYPES ? "Dynamic" : "Dynamic(max_types=" + maxTypes + ")";
    }

    /** The tag of a type, whose Variants list their members in the server's order. */
    int tagOf(String type) {
        Integer known = tags.get(type);
        if (known != null) return known;
        Column member = parser.column(type);
        if (member.isNullable() || (member instanceof EmptyColumn empty && !empty.isTuple()))
            throw new IllegalArgumentException("a value in a Dynamic cannot have the type " + type);
        // The column of a SimpleAggregateFunction has the name of its values' type.
        int tag = member.type().equals(type) ? addMember(member) : tagOf(member.type());
        tags.put(type, tag);
        return tag;
    }

    @Override
    public void truncate(int rows) {
        super.truncate(rows);
        // Otherwise refused values, and earlier blocks, could leave any number of types behind.
        while (!members.isEmpty() && count(members.size() - 1) == 0) members.removeLast();
        tags.values().removeIf(tag -> tag >= members.size());
    }

    @Override
    void appendValue(Object value) {
        int tag = value instanceof TypedValue typed
                ? tagOfChosen(typed.type())
                : tagOf(JavaTypes.of(value, objectType, parser.depth()));
        member(tag).append(value instanceof TypedValue typed ? typed.value() : value);
        endRow(tag);
    }

    private int tagOfChosen(String type) {
        // The mark keeps a person's spelling apart from the same text in the server's order.
        String spelling = "?" + type;
        Integer known = tags.get(spelling);
        int tag = known != null ? known : tagOf(BinaryTypeWriter.standardName(TypeName.of(type)));
        tags.put(spelling, tag);
        return tag;
    }

    @Override
    void appendRow(Column source, int row) {
        var from = (DynamicColumn) source;
        if (from.tag(row) == NULL) {
            appendZero();
        } else {
            Column values = from.member(from.tag(row));
            appendCopy(tagOf(values.type()), values, from.index(row));
        }
    }

    /** Adds a row of a column whose type has this tag. */
    void appendCopy(int tag, Column values, int index) {
        member(tag).appendRow(values, index);
        endRow(tag);
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        reader = new DynamicReader(in, parser);
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        truncate(0);
        DynamicReader data = reader;
        reader = null;
        if (rows == 0) return;
        requireNonNull(data).read(in, rows);
        var shared = new SharedValueReader();
        for (int row = 0; row < rows; row++) {
            if (data.isNull(row)) appendZero();
            else data.copy(row, this, shared);
        }
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        int[] rows = IntStream.range(0, size()).filter(row -> tag(row) != NULL).toArray();
        writer = new DynamicWriter(this, rows, rows, new SharedValueWriter());
        writer.writePrefix(out);
    }

    @Override
    void write(WireOutput out) throws IOException {
        DynamicWriter data = writer;
        writer = null;
        if (size() > 0) requireNonNull(data).write(out, size());
    }
}
