package dev.sluice.pipeline.json;

import dev.sluice.client.wire.LittleEndian;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from short texts to numbers that looks a scanner's bytes up in place. It is a cache: it may decline an entry. */
public final class TextIndex {
    public static final int ABSENT = -1;

    private static final int MAX_TEXT_BYTES = 1024;
    private static final int MAX_TOTAL_BYTES = 1 << 20;
    private static final int MAX_ENTRIES = 1 << 15;
    /** Texts that were made to collide cost no more than this. */
    private static final int MAX_PROBES = 32;

    private static final long MIX = 0x9e3779b97f4a7c15L;

    /** The first sixteen bytes and the length settle most comparisons. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(long head, long tail, int length, int hash, byte[] text, int value) {
        boolean beginsAs(long otherHead, long otherTail, int otherLength) {
            return ((head ^ otherHead) | (tail ^ otherTail) | (length ^ otherLength)) == 0;
        }
    }

    private @Nullable Entry[] entries = new Entry[256];
    private int size;
    private int totalBytes;

    public int get(Scalar key) {
        byte[] bytes = key.bytes();
        int start = key.start();
        int length = key.length();
        if (length > 16 || start > bytes.length - 16) return search(bytes, start, length);
        // Most texts are short and in their first slot, which takes no loop.
        long head = LittleEndian.getLong(bytes, start) & Words.mask(length);
        long tail = LittleEndian.getLong(bytes, start + 8) & Words.mask(length - 8);
        Entry entry = entries[spread(joined(head, tail)) & (entries.length - 1)];
        return entry != null && entry.beginsAs(head, tail, length) ? entry.value : search(bytes, start, length);
    }

    private int search(byte[] bytes, int start, int length) {
        long head = word(bytes, start, length, 0);
        long tail = word(bytes, start, length, 8);
        int hash = hash(head, tail, bytes, start, length);
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            Entry entry = entries[(hash + probe) & (entries.length - 1)];
            if (entry == null) break;
            if (!entry.beginsAs(head, tail, length)) continue;
            if (length <= 16 || Arrays.equals(entry.text, 16, length, bytes, start + 16, start + length))
                return entry.value;
        }
        return ABSENT;
    }

    /** Adds a text that is absent, and says whether there was room. */
    public boolean put(Scalar key, int value) {
        if (key.length() > MAX_TEXT_BYTES || totalBytes > MAX_TOTAL_BYTES || size == MAX_ENTRIES) return false;
        if (4 * size >= entries.length) grow();
        byte[] text = Arrays.copyOfRange(key.bytes(), key.start(), key.end());
        long head = word(text, 0, text.length, 0);
        long tail = word(text, 0, text.length, 8);
        return place(new Entry(head, tail, text.length, hash(head, tail, text, 0, text.length), text, value));
    }

    public void clear() {
        Arrays.fill(entries, null);
        size = 0;
        totalBytes = 0;
    }

    private boolean place(Entry entry) {
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = (entry.hash + probe) & (entries.length - 1);
            if (entries[slot] != null) continue;
            entries[slot] = entry;
            size++;
            totalBytes += entry.length;
            return true;
        }
        return false;
    }

    private void grow() {
        @Nullable Entry[] old = entries;
        entries = new Entry[2 * old.length];
        clear();
        for (Entry entry : old) {
            if (entry != null) place(entry);
        }
    }

    private static int hash(long head, long tail, byte[] bytes, int start, int length) {
        long hash = joined(head, tail);
        for (int at = 16; at < length; at += 8) hash = Long.rotateLeft(hash * MIX, 31) + word(bytes, start, length, at);
        return spread(hash);
    }

    private static long joined(long head, long tail) {
        return head + Long.rotateLeft(tail, 23);
    }

    private static int spread(long hash) {
        return (int) (((hash ^ (hash >>> 32)) * MIX) >>> 40);
    }

    /** Eight bytes of a text from {@code offset} on, with zeros past its end. */
    private static long word(byte[] bytes, int start, int length, int offset) {
        return Words.load(bytes, start + offset) & Words.mask(length - offset);
    }
}
