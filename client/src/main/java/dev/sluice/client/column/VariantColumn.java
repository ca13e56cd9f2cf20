package dev.sluice.client.column;

import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/**
 * {@code Variant(...)} and {@code Geometry}: a tag for each row, then each member's values. A value goes to the member that
 * suits it best, or to the one that a {@link TypedValue} names.
 */
public final class VariantColumn extends UnionColumn {
    static final int NULL_TAG = 255;
    /** The form in which each row has its own tag. The other is for files. */
    private static final long PLAIN_TAGS = 0;

    VariantColumn(String type, List<Column> members) {
        super(type);
        members.forEach(this::addMember);
    }

    /** The members, in the order of their tags. */
    public List<Column> members() {
        return Collections.unmodifiableList(members);
    }

    @Override
    void appendValue(Object value) {
        int tag = VariantChoice.tagFor(value, this);
        member(tag).append(value instanceof TypedValue typed ? typed.value() : value);
        endRow(tag);
    }

    @Override
    void appendRow(Column source, int row) {
        var from = (VariantColumn) source;
        int tag = from.tag(row);
        if (tag != NULL) member(tag).appendRow(from.member(tag), from.index(row));
        endRow(tag);
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        readPrefix(in, members);
    }

    static void readPrefix(WireInput in, List<Column> members) throws IOException {
        long form = in.readInt64();
        if (form != PLAIN_TAGS) throw new MalformedDataException("unknown form " + form + " of a Variant's tags");
        for (Column member : members) member.readPrefix(in);
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        writePrefix(out, members);
    }

    static void writePrefix(WireOutput out, List<Column> members) throws IOException {
        out.writeInt64(PLAIN_TAGS);
        for (Column member : members) member.writePrefix(out);
    }

    /** The tag that a byte from the wire stands for. */
    static int tagOf(int code, int memberCount) throws MalformedDataException {
        return code == NULL_TAG ? NULL : WireInput.bounded(code, memberCount - 1, "a Variant's tag");
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        clearTags();
        while (size() < rows) endRow(tagOf(in.readByte(), members.size()));
        for (int tag = 0; tag < members.size(); tag++) member(tag).read(in, count(tag));
    }

    @Override
    void write(WireOutput out) throws IOException {
        for (int row = 0; row < size(); row++) out.writeByte(tag(row));
        for (int tag = 0; tag < members.size(); tag++) member(tag).write(out, count(tag));
    }
}
