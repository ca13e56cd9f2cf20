package dev.sluice.client.column;

import dev.sluice.client.wire.Buffers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A type whose rows each have one of several types, or are NULL. A member is the column of all values of one type. */
public abstract sealed class UnionColumn extends Column permits VariantColumn, DynamicColumn {
    /** The tag of a row that is NULL. */
    public static final int NULL = -1;

    final List<Column> members = new ArrayList<>();
    private int[] counts = new int[0];
    private int[] tags = new int[0];
    private int[] offsets = new int[0];
    private int size;

    UnionColumn(String type) {
        super(type);
    }

    /** Which member holds the row, or {@link #NULL}. */
    public final int tag(int row) {
        return tags[Objects.checkIndex(row, size)];
    }

    /** The column of the values that have this tag. */
    public final Column member(int tag) {
        return members.get(tag);
    }

    /** Where the row's value is in its member. */
    public final int index(int row) {
        return offsets[Objects.checkIndex(row, size)];
    }

    /** Takes the value last appended to this member as the next row. */
    public final void endRow(int tag) {
        if (size == tags.length) {
            tags = Arrays.copyOf(tags, Buffers.grown(size, size + 1L));
            offsets = Arrays.copyOf(offsets, tags.length);
        }
        if (tag != NULL) offsets[size] = counts[tag]++;
        tags[size++] = tag;
    }

    /** The value with its type, or null. */
    public final @Nullable TypedValue getTyped(int row) {
        Object value = get(row);
        return value == null ? null : new TypedValue(member(tag(row)).type(), value);
    }

    @Override
    public final @Nullable Object get(int row) {
        return tag(row) == NULL ? null : member(tag(row)).get(index(row));
    }

    @Override
    public final int size() {
        return size;
    }

    @Override
    public final boolean isNullable() {
        return true;
    }

    @Override
    public final void appendZero() {
        endRow(NULL);
    }

    @Override
    public void truncate(int rows) {
        Objects.checkIndex(rows, size + 1);
        for (; size > rows; size--) {
            if (tags[size - 1] != NULL) counts[tags[size - 1]]--;
        }
        for (int tag = 0; tag < members.size(); tag++) member(tag).truncate(counts[tag]);
    }

    @Override
    public final long byteSize() {
        long bytes = size;
        for (Column member : members) bytes += member.byteSize();
        return bytes;
    }

    @Override
    public final long footprint() {
        return 8L * tags.length + members.stream().mapToLong(Column::footprint).sum();
    }

    final int addMember(Column member) {
        members.add(member);
        if (members.size() > counts.length) counts = Arrays.copyOf(counts, 2 * members.size());
        return members.size() - 1;
    }

    /** How many rows have this tag. */
    final int count(int tag) {
        return counts[tag];
    }

    /** Forgets the rows, for a caller that is about to replace the members' contents. */
    final void clearTags() {
        size = 0;
        Arrays.fill(counts, 0);
    }
}
