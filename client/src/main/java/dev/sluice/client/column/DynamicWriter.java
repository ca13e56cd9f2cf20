package dev.sluice.client.column;

import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Some values of a {@link DynamicColumn}, laid out as {@link DynamicReader} describes. The commonest types get members. */
final class DynamicWriter {
    /**
     * The server sorts the members by its own spelling of their types, which may quote what we do not. So a type with a
     * name or a label in it goes to the shared member, where no spelling counts.
     */
    private static final Pattern HAS_NAMES = Pattern.compile("['`]|\\w \\w");

    private final List<Column> members = new ArrayList<>();
    private final int[] rows;
    private final byte[] tags;

    /**
     * @param values rows of {@code source} that are not NULL
     * @param rows where each of them goes, in ascending order
     */
    DynamicWriter(DynamicColumn source, int[] values, int[] rows, SharedValueWriter sharedValues) throws IOException {
        this.rows = rows;
        int[] counts = new int[source.members.size()];
        for (int value : values) counts[source.tag(value)]++;
        var shared = new StringColumn(DynamicReader.SHARED);
        members.add(shared);
        IntStream.range(0, counts.length)
                .filter(tag -> counts[tag] > 0)
                .boxed()
                .sorted(Comparator.comparingInt(tag -> -counts[tag]))
                .map(tag -> source.member(tag).type())
                .filter(type -> !HAS_NAMES.matcher(type).find())
                .limit(source.maxTypes)
                .forEach(type -> members.add(source.parser.column(type)));
        members.sort(Comparator.comparing(Column::type, TypeName.BYTE_ORDER));

        List<String> types = members.stream().map(Column::type).toList();
        int[] sentAs = source.members.stream()
                .mapToInt(member -> types.indexOf(member.type()))
                .toArray();
        int sharedTag = members.indexOf(shared);
        tags = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            int tag = source.tag(values[i]);
            if (sentAs[tag] < 0) shared.append(sharedValues.bytes(source, values[i]));
            else members.get(sentAs[tag]).appendRow(source.member(tag), source.index(values[i]));
            tags[i] = (byte) (sentAs[tag] < 0 ? sharedTag : sentAs[tag]);
        }
    }

    void writePrefix(WireOutput out) throws IOException {
        out.writeInt64(DynamicReader.VERSION);
        out.writeVarUInt(members.size() - 1);
        out.writeVarUInt(members.size() - 1);
        for (Column member : members) {
            if (!member.type().equals(DynamicReader.SHARED)) out.writeString(member.type());
        }
        VariantColumn.writePrefix(out, members);
    }

    /** Writes {@code rowCount} rows, with NULL in those that have no value. */
    void write(WireOutput out, int rowCount) throws IOException {
        for (int row = 0, next = 0; row < rowCount; row++)
            out.writeByte(next < rows.length && rows[next] == row ? tags[next++] : VariantColumn.NULL_TAG);
        for (Column member : members) member.write(out);
    }
}
