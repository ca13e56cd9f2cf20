package dev.sluice.pipeline.state;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Unpacks all of a file, or fails. The JDK's stream takes a damaged header of a later member for the end of the file. */
final class WholeGzipStream extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final FileChannel file;
    /** Where in the file the inflater's input ends. */
    private long filled;

    WholeGzipStream(FileChannel file, int bufferBytes) throws IOException {
        super(Channels.newInputStream(file), bufferBytes);
        this.file = file;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filled = file.position();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count >= 0) return count;
        long end = filled - inf.getRemaining() + TRAILER_BYTES;
        if (end != file.size()) throw new ZipException("what follows byte " + end + " is not gzip");
        return count;
    }
}
