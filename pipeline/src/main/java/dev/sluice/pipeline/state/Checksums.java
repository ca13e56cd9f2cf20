package dev.sluice.pipeline.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Two checksums of some bytes. Those of a file are taken in parts, side by side, since a load can do nothing until then. */
record Checksums(long length, int crc32c, int crc32) {
    private static final int PARTS = 4;
    private static final int BUFFER_BYTES = 256 << 10;
    // Polynomials have the power zero in their highest bit.
    private static final int CRC32C_MODULUS = 0x82f63b78;
    private static final int CRC32_MODULUS = 0xedb88320;
    private static final int X_TO_THE_EIGHTH = Integer.MIN_VALUE >>> 8;

    static Checksums of(Path file, long size) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return IntStream.range(0, PARTS)
                    .parallel()
                    .mapToObj(part -> of(channel, size * part / PARTS, size * (part + 1) / PARTS))
                    .reduce(new Checksums(0, 0, 0), Checksums::followedBy);
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static Checksums of(FileChannel channel, long from, long to) {
        var first = new CRC32C();
        var second = new CRC32();
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        long at = from;
        try {
            while (channel.read(buffer.clear().limit((int) Math.min(BUFFER_BYTES, to - at)), at) > 0) {
                at += buffer.position();
                first.update(buffer.flip());
                second.update(buffer.rewind());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return new Checksums(at - from, (int) first.getValue(), (int) second.getValue());
    }

    /** A CRC is a remainder, so that of joined bytes is the first one shifted past the rest, plus the second. */
    private Checksums followedBy(Checksums rest) {
        return new Checksums(
                length + rest.length,
                shifted(crc32c, rest.length, CRC32C_MODULUS) ^ rest.crc32c,
                shifted(crc32, rest.length, CRC32_MODULUS) ^ rest.crc32);
    }

    private static int shifted(int remainder, long bytes, int modulus) {
        int result = remainder;
        int power = X_TO_THE_EIGHTH;
        for (long left = bytes; left > 0; left >>= 1) {
            if ((left & 1) != 0) result = product(result, power, modulus);
            power = product(power, power, modulus);
        }
        return result;
    }

    private static int product(int first, int second, int modulus) {
        int sum = 0;
        int term = second;
        for (int bits = first; bits != 0; bits <<= 1) {
            if (bits < 0) sum ^= term;
            term = term >>> 1 ^ (-(term & 1) & modulus);
        }
        return sum;
    }
}
