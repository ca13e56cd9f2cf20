package dev.sluice.client.column;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code LowCardinality(T)}: a dictionary of T for each block, and an index into it for each row. Entry 0 is T's
 * default, or stands for NULL. The dictionary may repeat a value, so a writer reuses entries only where it pays.
 */
public final class LowCardinalityColumn extends Column {
    private static final long VERSION = 1;
    private static final long GLOBAL_DICTIONARY = 1 << 8;
    private static final long OWN_DICTIONARY = 1 << 9 | 1 << 10;
    private static final int RECENT_TEXTS = 128;

    private final Column dictionary;
    private final boolean nullable;
    private final Map<Object, Entry> entries = new HashMap<>();
    /** The last text of each hash. A hit here takes half the time of one in the map. */
    private final @Nullable Entry[] recent = new Entry[RECENT_TEXTS];

    private int[] indexes = new int[0];
    private int size;
    private int generation;
    /** Stands for the dictionary of this generation, without keeping it in memory. */
    private Object identity = new Object();

    private record Entry(Object key, int index) {}

    private record Copied(Object dictionary, int index) {}

    LowCardinalityColumn(String type, Column dictionary, boolean nullable) {
        super(type);
        this.dictionary = dictionary;
        this.nullable = nullable;
        truncate(0);
    }

    /** The column of T that holds the entries. Append to it to add one. */
    public Column dictionary() {
        return dictionary;
    }

    /** A number that changes whenever the dictionary starts afresh, and remembered indexes lose their meaning. */
    public int generation() {
        return generation;
    }

    /** Adds a row that holds the dictionary's entry {@code index}. */
    public void appendIndex(int index) {
        if (size == indexes.length) indexes = Arrays.copyOf(indexes, Buffers.grown(size, size + 1L));
        indexes[size++] = index;
    }

    /** The entry of the {@link #dictionary} that {@code row} holds. */
    public int index(int row) {
        return indexes[Objects.checkIndex(row, size)];
    }

    @Override
    public boolean isNullable() {
        return nullable;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object get(int row) {
        return nullable && index(row) == 0 ? null : dictionary.get(index(row));
    }

    @Override
    public void appendZero() {
        appendIndex(0);
    }

    @Override
    public void truncate(int rows) {
        size = Objects.checkIndex(rows, size + 1);
        if (rows > 0) return;
        generation++;
        identity = new Object();
        entries.clear();
        Arrays.fill(recent, null);
        dictionary.truncate(0);
        dictionary.appendZero();
        if (nullable) dictionary.appendZero();
    }

    @Override
    public long byteSize() {
        return dictionary.byteSize() + ((long) size << indexType());
    }

    @Override
    public long footprint() {
        return dictionary.footprint() + 4L * indexes.length + 96L * entries.size();
    }

    /**
     * Adds text.
     *
     * @throws IllegalArgumentException if the type cannot hold it
     */
    public void appendString(String text) {
        int slot = text.hashCode() & (RECENT_TEXTS - 1);
        Entry known = recent[slot];
        if (known == null || !text.equals(known.key)) {
            known = entryOf(text);
            recent[slot] = known;
        }
        appendIndex(known.index);
    }

    @Override
    void appendValue(Object value) {
        // Arrays and builders can change after they were appended, so only strings and numbers are remembered.
        if (value instanceof String text) appendString(text);
        else if (value instanceof Integer || value instanceof Long || value instanceof Enum)
            appendIndex(entryOf(value).index);
        else appendIndex(addEntry(value));
    }

    private Entry entryOf(Object value) {
        Entry entry = entries.get(value);
        if (entry == null) {
            entry = new Entry(value, addEntry(value));
            entries.put(value, entry);
        }
        return entry;
    }

    private int addEntry(Object value) {
        dictionary.append(value);
        return dictionary.size() - 1;
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        long version = in.readInt64();
        if (version != VERSION) throw new MalformedDataException("unknown LowCardinality version " + version);
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        out.writeInt64(VERSION);
    }

    @Override
    void appendRow(Column source, int row) {
        var from = (LowCardinalityColumn) source;
        int index = from.index(row);
        // An entry is copied once, however many rows have it.
        appendIndex(
                index == 0
                        ? 0
                        : entries.computeIfAbsent(new Copied(from.identity, index), key -> {
                                    dictionary.appendRow(from.dictionary, index);
                                    return new Entry(key, dictionary.size() - 1);
                                })
                                .index);
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        truncate(0);
        if (rows == 0) return;
        long flags = in.readInt64();
        if ((flags & GLOBAL_DICTIONARY) != 0) throw new MalformedDataException("a dictionary is shared between blocks");
        int indexWidth = 1 << WireInput.bounded(flags & 0xff, 3, "a dictionary's index type");
        dictionary.read(in, WireInput.bounded(in.readInt64(), Block.MAX_ROWS, "a dictionary's size"));
        long count = in.readInt64();
        if (count != rows) throw new MalformedDataException(count + " dictionary indexes for " + rows + " rows");
        int last = dictionary.size() - 1;
        while (size < rows) appendIndex(WireInput.bounded(in.readFixed(indexWidth), last, "a dictionary index"));
    }

    @Override
    void write(WireOutput out) throws IOException {
        if (size == 0) return;
        int indexType = indexType();
        out.writeInt64(OWN_DICTIONARY | indexType);
        out.writeInt64(dictionary.size());
        dictionary.write(out);
        out.writeInt64(size);
        if (indexType == 0) out.writeLowBytes(indexes, size);
        else for (int row = 0; row < size; row++) out.writeFixed(indexes[row], 1 << indexType);
    }

    /** An index takes two to this power bytes. */
    private int indexType() {
        if (dictionary.size() < 1 << 8) return 0;
        return dictionary.size() < 1 << 16 ? 1 : 2;
    }
}
