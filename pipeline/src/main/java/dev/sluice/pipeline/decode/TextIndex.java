package dev.sluice.pipeline.decode;

import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.json.Scalar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from short texts to numbers that looks a scanner's bytes up in place. It is a cache: it may decline an entry. */
final class TextIndex {
    static final int ABSENT = -1;

    private static final int MAX_TEXT_BYTES = 1024;
    private static final int MAX_TOTAL_BYTES = 1 << 20;
    private static final int MAX_ENTRIES = 1 << 15;
    /** Texts that were made to collide cost no more than this. */
    private static final int MAX_PROBES = 32;

    /** The first eight bytes and the length settle most comparisons. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(long head, int length, byte[] text, int value) {}

    private @Nullable Entry[] entries = new Entry[64];
    private int size;
    private int totalBytes;

    int get(Scalar key) {
        Entry entry = entries[slot(key.bytes(), key.start(), key.length())];
        return entry != null && entry.length == key.length() && isSame(entry, key.bytes(), key.start())
                ? entry.value
                : ABSENT;
    }

    /** Adds a text that is absent, and says whether there was room. */
    boolean put(Scalar key, int value) {
        if (key.length() > MAX_TEXT_BYTES || totalBytes > MAX_TOTAL_BYTES || size == MAX_ENTRIES) return false;
        if (4 * size >= entries.length) grow();
        byte[] text = Arrays.copyOfRange(key.bytes(), key.start(), key.end());
        return place(new Entry(word(text, 0, text.length), text.length, text, value));
    }

    void clear() {
        Arrays.fill(entries, null);
        size = 0;
        totalBytes = 0;
    }

    private boolean place(Entry entry) {
        int slot = slot(entry.text, 0, entry.length);
        if (entries[slot] != null) return false;
        entries[slot] = entry;
        size++;
        totalBytes += entry.length;
        return true;
    }

    private void grow() {
        @Nullable Entry[] old = entries;
        entries = new Entry[2 * old.length];
        size = 0;
        totalBytes = 0;
        for (Entry entry : old) {
            if (entry != null) place(entry);
        }
    }

    /** The slot that holds the text, or else a free one, or else the last one tried. */
    private int slot(byte[] bytes, int start, int length) {
        long hash = word(bytes, start, length) + length;
        for (int at = 8; at < length; at += 8)
            hash = Long.rotateLeft(hash * 0x9e3779b97f4a7c15L, 31) + word(bytes, start + at, length - at);
        int mask = entries.length - 1;
        int slot = (int) (((hash ^ (hash >>> 29)) * 0x9e3779b97f4a7c15L) >>> 40) & mask;
        for (int probe = 0; probe < MAX_PROBES; probe++, slot = (slot + 1) & mask) {
            Entry entry = entries[slot];
            if (entry == null || (entry.length == length && isSame(entry, bytes, start))) break;
        }
        return slot;
    }

    private static boolean isSame(Entry entry, byte[] bytes, int start) {
        if (entry.head != word(bytes, start, entry.length)) return false;
        return entry.length <= 8 || Arrays.equals(entry.text, 8, entry.length, bytes, start + 8, start + entry.length);
    }

    /** Up to eight bytes, with zeros after them. */
    private static long word(byte[] bytes, int start, int length) {
        if (start <= bytes.length - 8) {
            long word = LittleEndian.getLong(bytes, start);
            return length >= 8 ? word : word & ((1L << (8 * length)) - 1);
        }
        long word = 0;
        for (int i = 0; i < length; i++) word |= (bytes[start + i] & 0xffL) << (8 * i);
        return word;
    }
}
