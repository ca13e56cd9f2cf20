package dev.sluice.pipeline.state;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;

/** A file as it was when it was first seen. */
final class FileContent {
    private static final int BUFFER_BYTES = 256 << 10;

    private final Path file;
    private final BasicFileAttributes seen;

    FileContent(Path file) throws IOException {
        this.file = file;
        seen = Files.readAttributes(file, BasicFileAttributes.class);
        if (!seen.isRegularFile())
            throw new RefusedException(file + " is not a regular file; load a stream from standard input, with -");
    }

    Path path() {
        return file;
    }

    long size() {
        return seen.size();
    }

    /** The size and two checksums of all bytes. It guards against accidents, at the speed of memory. */
    String fingerprint() throws IOException {
        var first = new CRC32C();
        var second = new CRC32();
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        try (FileChannel channel = FileChannel.open(file)) {
            while (channel.read(buffer.clear()) >= 0) {
                first.update(buffer.flip());
                second.update(buffer.rewind());
            }
        }
        requireUnchanged();
        return seen.size() + "-" + Long.toHexString(first.getValue()) + "-" + Long.toHexString(second.getValue());
    }

    void requireUnchanged() throws IOException {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        if (now.size() != seen.size()
                || !now.lastModifiedTime().equals(seen.lastModifiedTime())
                || !Objects.equals(now.fileKey(), seen.fileKey())) {
            throw new RefusedException(file + " changed while it was being loaded");
        }
    }

    /** The text in the file that {@code channel} reads. */
    InputStream unpack(FileChannel channel) throws IOException {
        InputStream raw = Channels.newInputStream(channel);
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".gz")) return new GZIPInputStream(raw, BUFFER_BYTES);
        return name.endsWith(".zst") ? new ZstdInputStreamNoFinalizer(raw) : raw;
    }
}
