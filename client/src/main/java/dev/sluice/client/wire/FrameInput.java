package dev.sluice.client.wire;

import static dev.sluice.client.wire.FrameCodec.HEADER_BYTES;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The plain bytes of a run of compression frames. It never reads a frame before its bytes are asked for. */
public final class FrameInput extends InputStream {
    /** The server's frames hold 1 MiB unless max_compress_block_size is raised. */
    private static final int MAX_FRAME_BYTES = 128 << 20;

    private final WireInput in;
    private final int maxFrameBytes;
    private byte[] frame = new byte[HEADER_BYTES];
    private byte[] plain = new byte[0];
    private int position;
    private int limit;

    public FrameInput(WireInput in) {
        this(in, MAX_FRAME_BYTES);
    }

    /** With another limit on the size of a frame. */
    public FrameInput(WireInput in, int maxFrameBytes) {
        this.in = in;
        this.maxFrameBytes = maxFrameBytes;
    }

    /** The plain bytes of one more frame, which may be none. */
    public byte[] nextFrame() throws IOException {
        readFrame();
        position = limit;
        return Arrays.copyOf(plain, limit);
    }

    @Override
    public int read() throws IOException {
        while (position == limit) readFrame();
        return plain[position++] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        while (position == limit) readFrame();
        int count = Math.min(length, limit - position);
        System.arraycopy(plain, position, target, offset, count);
        position += count;
        return count;
    }

    @Override
    public int available() {
        return limit - position;
    }

    private void readFrame() throws IOException {
        long checksumLow = in.readInt64();
        long checksumHigh = in.readInt64();
        frame = in.readInto(frame, 0, HEADER_BYTES);
        FrameCodec codec = FrameCodec.of(frame[0] & 0xff);
        int body =
                WireInput.bounded(LittleEndian.getInt(frame, 1) - (long) HEADER_BYTES, maxFrameBytes, "a frame's size");
        int size = WireInput.bounded(LittleEndian.getInt(frame, 5), maxFrameBytes, "a frame's plain size");
        frame = in.readInto(frame, HEADER_BYTES, body);
        CityHash.Hash hash = CityHash.hash128(frame, 0, HEADER_BYTES + body);
        if (hash.low() != checksumLow || hash.high() != checksumHigh) {
            throw new MalformedDataException("a compressed frame does not match its checksum");
        }
        if (plain.length < size) plain = new byte[size];
        int actual;
        try {
            actual = codec.decompress(frame, HEADER_BYTES, body, plain);
        } catch (RuntimeException e) {
            throw new MalformedDataException("a frame is not valid " + codec, e);
        }
        if (actual != size) throw new MalformedDataException("a frame holds " + actual + " bytes, not " + size);
        position = 0;
        limit = size;
    }
}
