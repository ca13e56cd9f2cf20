package dev.sluice.pipeline.state;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.json.MessageSplitter;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Messages that enter the queue together. Each is stored after its length, in four little-endian bytes, so that where it
 * ends is settled once and no later release can see other messages in the same bytes.
 */
public final class Parcel {
    static final int LENGTH_BYTES = 4;
    private static final int OPENING_MESSAGES = 1000;

    private byte[] bytes;
    private int size;
    private int count;

    public Parcel(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    /**
     * The messages in a body of JSON.
     *
     * @throws RefusedException if it is not UTF-8 text, or has several lines and no object among the first 1,000
     */
    public static Parcel ofJson(byte[] body) throws IOException {
        var parcel = new Parcel(body.length + body.length / 32 + LENGTH_BYTES);
        boolean hasObject = false;
        for (var splitter = new MessageSplitter(body);
                (hasObject || parcel.count < OPENING_MESSAGES) && splitter.next(); ) {
            hasObject |= splitter.array()[splitter.start()] == '{';
            parcel.add(splitter.array(), splitter.start(), splitter.length());
        }
        if (!hasObject && parcel.count > 1)
            throw new RefusedException(
                    "the input does not begin with JSON objects; send JSON Lines, not CSV or other text");
        return parcel;
    }

    public void add(byte[] message, int start, int length) {
        long needed = (long) size + LENGTH_BYTES + length;
        if (needed > bytes.length) bytes = Arrays.copyOf(bytes, Buffers.grown(bytes.length, needed));
        LittleEndian.putInt(bytes, size, length);
        System.arraycopy(message, start, bytes, size + LENGTH_BYTES, length);
        size = (int) needed;
        count++;
    }

    /** The number of messages. */
    public int count() {
        return count;
    }

    /** The bytes that they take in the queue. */
    public int size() {
        return size;
    }

    /** Tells a retry from other messages under the same key. */
    long checksum() {
        var crc = new CRC32C();
        crc.update(bytes, 0, size);
        return (long) size << 32 | crc.getValue();
    }

    byte[] bytes() {
        return bytes;
    }
}
