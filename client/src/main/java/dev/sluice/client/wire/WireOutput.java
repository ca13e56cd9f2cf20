package dev.sluice.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Writes the protocol's primitive values to a stream, through a buffer of its own. */
public final class WireOutput {
    private final OutputStream sink;
    private final byte[] buffer = new byte[64 << 10];
    private int position;

    public WireOutput(OutputStream sink) {
        this.sink = sink;
    }

    public void writeByte(int value) throws IOException {
        if (position == buffer.length) flush();
        buffer[position++] = (byte) value;
    }

    public void writeInt64(long value) throws IOException {
        writeFixed(value, 8);
    }

    /** Writes the low one to eight bytes of {@code value}. */
    public void writeFixed(long value, int width) throws IOException {
        if (position > buffer.length - 8) flush();
        LittleEndian.putLong(buffer, position, value);
        position += width;
    }

    public void writeVarUInt(long value) throws IOException {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) writeByte((int) rest | 0x80);
        writeByte((int) rest);
    }

    public void writeString(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        writeVarUInt(bytes.length);
        write(bytes, 0, bytes.length);
    }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > buffer.length - position) flush();
        if (length > buffer.length) {
            sink.write(bytes, offset, length);
        } else {
            System.arraycopy(bytes, offset, buffer, position, length);
            position += length;
        }
    }

    /** Writes the low byte of each of the first {@code count} values. */
    public void writeLowBytes(int[] values, int count) throws IOException {
        for (int done = 0; done < count; ) {
            if (position == buffer.length) flush();
            int run = Math.min(count - done, buffer.length - position);
            for (int i = 0; i < run; i++) buffer[position + i] = (byte) values[done + i];
            position += run;
            done += run;
        }
    }

    /** Takes back what was written and not yet handed to the stream. */
    public byte[] takeBuffered() {
        byte[] bytes = Arrays.copyOf(buffer, position);
        position = 0;
        return bytes;
    }

    /** Hands what is buffered to the stream. */
    public void flush() throws IOException {
        if (position > 0) sink.write(buffer, 0, position);
        position = 0;
    }
}
