package dev.sluice.pipeline.state;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sluice.pipeline.source.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Objects;

/** A file as it was when it was first seen. */
final class FileContent {
    private static final int BUFFER_BYTES = 256 << 10;

    private final Path file;
    private final BasicFileAttributes seen;

    FileContent(Path file) throws IOException {
        this.file = file;
        seen = Files.readAttributes(file, BasicFileAttributes.class);
        if (seen.isDirectory()) throw new RefusedException(file + " is a folder; load its files one by one");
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
        Checksums sums = Checksums.of(file, seen.size());
        requireUnchanged();
        return seen.size() + "-" + Integer.toHexString(sums.crc32c()) + "-" + Integer.toHexString(sums.crc32());
    }

    void requireUnchanged() throws IOException {
        if (Files.notExists(file)) throw new RefusedException(file + " was moved or removed while it was being loaded");
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        if (now.size() != seen.size()
                || !now.lastModifiedTime().equals(seen.lastModifiedTime())
                || !Objects.equals(now.fileKey(), seen.fileKey())) {
            throw new RefusedException(file + " changed while it was being loaded");
        }
    }

    /** An archive's checksum comes at its end, when a load would have stored its damaged rows already. */
    void requireIntact() throws IOException {
        if (!hasSuffix(".gz") && !hasSuffix(".zst")) return;
        try (FileChannel channel = FileChannel.open(file);
                InputStream text = unpack(channel)) {
            text.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The text in the file that {@code channel} reads. */
    InputStream unpack(FileChannel channel) throws IOException {
        if (hasSuffix(".gz")) return new WholeGzipStream(channel, BUFFER_BYTES);
        InputStream raw = Channels.newInputStream(channel);
        return hasSuffix(".zst") ? new ZstdInputStreamNoFinalizer(raw) : raw;
    }

    RefusedException unreadable(IOException cause) {
        String why = cause instanceof EOFException ? "it is cut short" : cause.getMessage();
        return new RefusedException("cannot read " + file + ": " + why, cause);
    }

    private boolean hasSuffix(String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }
}
