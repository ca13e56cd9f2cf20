package dev.sluice.client.wire;

import static dev.sluice.client.wire.FrameCodec.CHECKSUM_BYTES;
import static dev.sluice.client.wire.FrameCodec.HEADER_BYTES;

import java.io.IOException;
import java.io.OutputStream;

/** Turns each write into whole compression frames. */
public final class FrameOutput extends OutputStream {
    private static final int MAX_PLAIN_BYTES = 128 << 10;
    private static final int BODY = CHECKSUM_BYTES + HEADER_BYTES;

    private final WireOutput out;
    private final FrameCodec codec;
    // Bytes that do not compress grow by under 1%.
    private final byte[] frame = new byte[BODY + MAX_PLAIN_BYTES + MAX_PLAIN_BYTES / 64];

    public FrameOutput(WireOutput out, FrameCodec codec) {
        this.out = out;
        this.codec = codec;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += MAX_PLAIN_BYTES) {
            int plain = Math.min(MAX_PLAIN_BYTES, length - done);
            int framed = HEADER_BYTES + codec.compress(bytes, offset + done, plain, frame, BODY);
            frame[CHECKSUM_BYTES] = (byte) codec.method;
            LittleEndian.putInt(frame, CHECKSUM_BYTES + 1, framed);
            LittleEndian.putInt(frame, CHECKSUM_BYTES + 5, plain);
            CityHash.Hash hash = CityHash.hash128(frame, CHECKSUM_BYTES, framed);
            LittleEndian.putLong(frame, 0, hash.low());
            LittleEndian.putLong(frame, 8, hash.high());
            out.write(frame, 0, CHECKSUM_BYTES + framed);
        }
    }
}
