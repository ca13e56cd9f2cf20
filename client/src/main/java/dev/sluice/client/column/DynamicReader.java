package dev.sluice.client.column;

import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One block's Dynamic column, or one path of its JSON column, as the server sends it: the names of some types, then a Variant
 * of those and of one shared member, which holds the values of all other types as {@link SharedValueReader} reads them.
 */
final class DynamicReader {
    static final long VERSION = 1;
    /** The name by which the shared member is sorted among the others. */
    static final String SHARED = "SharedVariant";

    private static final long FLATTENED = 3;

    private final List<Column> members = new ArrayList<>();
    private final StringColumn shared = new StringColumn(SHARED);
    private final int[] next;
    private final int[] targetTags;
    private byte[] tags = new byte[0];

    /** Reads the prefix. */
    DynamicReader(WireInput in, TypeParser parser) throws IOException {
        checkVersion(in.readInt64(), VERSION, "Dynamic");
        in.readVarUInt(); // A limit that no longer has a meaning.
        int count = WireInput.bounded(in.readVarUInt(), DynamicColumn.MAX_TYPES, "a Dynamic's number of types");
        List<String> types = new ArrayList<>(List.of(SHARED));
        for (int i = 0; i < count; i++) types.add(in.readString());
        types.sort(TypeName.BYTE_ORDER);
        int sharedTag = types.indexOf(SHARED);
        for (String type : types) members.add(members.size() == sharedTag ? shared : parser.column(type));
        next = new int[members.size()];
        targetTags = new int[members.size()];
        VariantColumn.readPrefix(in, members);
    }

    static void checkVersion(long version, long expected, String family) throws MalformedDataException {
        if (version == expected) return;
        if (version != FLATTENED && version != 1)
            throw new MalformedDataException("unknown " + family + " version " + version);
        throw new MalformedDataException("turn off the setting output_format_native_"
                + (version == FLATTENED ? "use_flattened_dynamic_and_json_serialization" : "write_json_as_string")
                + " to read " + family);
    }

    void read(WireInput in, int rows) throws IOException {
        tags = in.readInto(tags, 0, rows);
        int[] counts = new int[members.size()];
        for (int row = 0; row < rows; row++) {
            if (!isNull(row)) counts[VariantColumn.tagOf(tags[row] & 0xff, counts.length)]++;
        }
        for (int tag = 0; tag < counts.length; tag++) members.get(tag).read(in, counts[tag]);
    }

    boolean isNull(int row) {
        return tags[row] == (byte) VariantColumn.NULL_TAG;
    }

    /** Appends the value of a row that is not NULL. The rows must be asked for in order. */
    void copy(int row, DynamicColumn target, SharedValueReader values) throws IOException {
        int tag = tags[row] & 0xff;
        Column member = members.get(tag);
        int index = next[tag]++;
        if (member.type().equals(SHARED)) {
            values.read(shared.getBytes(index), target);
        } else {
            if (index == 0) targetTags[tag] = target.tagOf(member.type());
            target.appendCopy(targetTags[tag], member, index);
        }
    }
}
