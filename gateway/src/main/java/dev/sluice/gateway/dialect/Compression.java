package dev.sluice.gateway.dialect;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sluice.client.wire.FrameInput;
import dev.sluice.client.wire.WireInput;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.state.WholeGzipStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** A way in which a body may be compressed. */
enum Compression {
    GZIP,
    DEFLATE,
    ZSTD,
    LZ4,
    /** ClickHouse's own, with checksums, as {@code decompress=1} announces. */
    FRAMES;

    /** A frame of zstd can ask for a window of 2 GiB. This is 32 MiB, which all levels but the last two keep within. */
    private static final int MAX_WINDOW_LOG = 25;

    /** The JDK's stream ends with the first of several, and would drop the rows of the others. */
    private static final class WholeDeflateStream extends InflaterInputStream {
        WholeDeflateStream(InputStream source) {
            super(source);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            if (count < 0 && (!inf.finished() || inf.getRemaining() + in.available() > 0))
                throw new ZipException("more bytes follow its end");
            return count;
        }
    }

    static Compression ofHeader(String contentEncoding) {
        return switch (contentEncoding.toLowerCase(Locale.ROOT)) {
            case "gzip" -> GZIP;
            case "deflate" -> DEFLATE;
            case "zstd" -> ZSTD;
            case "lz4" -> LZ4;
            default -> throw new NotQueueableException("its Content-Encoding is not gzip, deflate, zstd or lz4");
        };
    }

    /** @throws Refusal if the bytes are damaged, or come to more than a message may hold */
    @SuppressWarnings("UnusedException") // A refusal is an answer, and has no cause.
    byte[] expand(byte[] compressed) {
        if (compressed.length == 0) return compressed;
        byte[] plain;
        try {
            plain = read(new ByteArrayInputStream(compressed), Message.MAX_BYTES + 1);
        } catch (IOException | RuntimeException e) {
            String kind = this == FRAMES ? "ClickHouse's compressed frames" : name().toLowerCase(Locale.ROOT);
            throw Refusal.badData("the body is not valid " + kind + ": "
                    + (e instanceof EOFException ? "it ends too soon" : e.getMessage()));
        }
        if (plain.length <= Message.MAX_BYTES) return plain;
        throw Refusal.tooLarge("the body is over 16 MiB once it is decompressed; send it in several requests");
    }

    private byte[] read(ByteArrayInputStream source, int limit) throws IOException {
        try (InputStream in = switch (this) {
            case GZIP -> new WholeGzipStream(source, source.available());
            case DEFLATE -> new WholeDeflateStream(source);
            case ZSTD -> new ZstdInputStreamNoFinalizer(source).setLongMax(MAX_WINDOW_LOG);
            case LZ4 -> new FramedLZ4CompressorInputStream(source, true);
            case FRAMES -> new ByteArrayInputStream(unframed(new WireInput(source), limit));
        }) {
            return in.readNBytes(limit);
        }
    }

    private static byte[] unframed(WireInput source, int limit) throws IOException {
        var frames = new FrameInput(source, Message.MAX_BYTES);
        var plain = new ByteArrayOutputStream();
        while (source.hasBytes() && plain.size() < limit) plain.write(frames.nextFrame());
        return plain.toByteArray();
    }
}
