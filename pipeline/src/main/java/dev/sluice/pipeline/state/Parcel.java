package dev.sluice.pipeline.state;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.json.MessageSplitter;
import java.io.IOException;
import java.util.Arrays;

/**
 * Messages that enter the queue together. Each is stored after its length, in four little-endian bytes, so that where it
 * ends is settled once and no later release can see other messages in the same bytes.
 */
public final class Parcel {
    static final int LENGTH_BYTES = 4;

    private byte[] bytes;
    private int size;
    private int count;

    public Parcel(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    /**
     * The messages in a body of JSON.
     *
     * @throws RefusedException if it is not UTF-8 text
     */
    public static Parcel ofJson(byte[] body) throws IOException {
        var parcel = new Parcel(body.length + body.length / 32 + LENGTH_BYTES);
        for (var splitter = new MessageSplitter(body); splitter.next(); )
            parcel.add(splitter.array(), splitter.start(), splitter.length());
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

    byte[] bytes() {
        return bytes;
    }
}
