package dev.sluice.pipeline.json;

import dev.sluice.client.wire.LittleEndian;
import java.util.Arrays;

/** The exact bytes of a key, perhaps with the comma and the colon around it. Most messages spell them as the one before did. */
public final class Spelling {
    private final byte[] bytes;
    // The first sixteen bytes as two words, and which of their bits count.
    private final long head;
    private final long headMask;
    private final long tail;
    private final long tailMask;

    public Spelling(byte[] bytes) {
        this.bytes = bytes;
        byte[] padded = Arrays.copyOf(bytes, 16);
        var mask = new byte[16];
        Arrays.fill(mask, 0, Math.min(16, bytes.length), (byte) -1);
        head = LittleEndian.getLong(padded, 0);
        tail = LittleEndian.getLong(padded, 8);
        headMask = LittleEndian.getLong(mask, 0);
        tailMask = LittleEndian.getLong(mask, 8);
    }

    public int length() {
        return bytes.length;
    }

    @SuppressWarnings("ReferenceEquality") // It is nearly always the very one.
    boolean isSameAs(Spelling other) {
        if (this == other) return true;
        return head == other.head
                && tail == other.tail
                && bytes.length == other.bytes.length
                && (bytes.length <= 16 || Arrays.equals(bytes, other.bytes));
    }

    public boolean isAt(byte[] text, int at, int end) {
        if (bytes.length > end - at) return false;
        if (bytes.length > 16 || at > text.length - 16)
            return Arrays.equals(text, at, at + bytes.length, bytes, 0, bytes.length);
        return (LittleEndian.getLong(text, at) & headMask) == head
                && (LittleEndian.getLong(text, at + 8) & tailMask) == tail;
    }
}
