package dev.sluice.pipeline.state;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Unpacks all of its input, or fails. The JDK's stream takes a damaged header of a later member for the end. */
public final class WholeGzipStream extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private interface Position {
        long get() throws IOException;
    }

    private final Position position;
    private final long size;
    /** Where the inflater's input ends. */
    private long filled;

    WholeGzipStream(FileChannel file, int bufferBytes) throws IOException {
        super(Channels.newInputStream(file), bufferBytes);
        position = file::position;
        size = file.size();
    }

    /** Unpacks the {@code size} bytes that the stream has. */
    public WholeGzipStream(ByteArrayInputStream bytes, int size) throws IOException {
        super(bytes, Math.min(size, 8192));
        position = () -> size - bytes.available();
        this.size = size;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filled = position.get();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count >= 0) return count;
        long end = filled - inf.getRemaining() + TRAILER_BYTES;
        if (end != size) throw new ZipException("what follows byte " + end + " is not gzip");
        return count;
    }
}
