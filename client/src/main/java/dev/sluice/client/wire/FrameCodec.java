package dev.sluice.client.wire;

import com.github.luben.zstd.Zstd;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** The methods that a compression frame can name. */
public enum FrameCodec {
    STORED(0x02),
    LZ4(0x82),
    ZSTD(0x90);

    /** A frame is a checksum, this header (method, framed size, plain size), and the body. */
    static final int HEADER_BYTES = 9;

    static final int CHECKSUM_BYTES = 16;

    private static final FrameCodec[] ALL = values();

    final int method;

    /** Finding these takes a lock. A class of its own, so that the native library is loaded only if it is used. */
    private static final class Lz4 {
        static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
        static final LZ4SafeDecompressor DECOMPRESSOR =
                LZ4Factory.fastestInstance().safeDecompressor();
    }

    FrameCodec(int method) {
        this.method = method;
    }

    static FrameCodec of(int method) throws MalformedDataException {
        for (FrameCodec codec : ALL) {
            if (codec.method == method) return codec;
        }
        throw new MalformedDataException("unknown compression method 0x" + Integer.toHexString(method));
    }

    /** Compresses into the rest of {@code to}, and returns the compressed length. */
    int compress(byte[] from, int offset, int length, byte[] to, int at) {
        return switch (this) {
            case STORED -> copy(from, offset, length, to, at);
            case LZ4 -> Lz4.COMPRESSOR.compress(from, offset, length, to, at);
            case ZSTD -> (int) Zstd.compressByteArray(to, at, to.length - at, from, offset, length, 1);
        };
    }

    /** Decompresses to the start of {@code to}, and returns the plain length. */
    int decompress(byte[] from, int offset, int length, byte[] to) {
        return switch (this) {
            case STORED -> copy(from, offset, length, to, 0);
            case LZ4 -> Lz4.DECOMPRESSOR.decompress(from, offset, length, to, 0);
            case ZSTD -> (int) Zstd.decompressByteArray(to, 0, to.length, from, offset, length);
        };
    }

    private static int copy(byte[] from, int offset, int length, byte[] to, int at) {
        System.arraycopy(from, offset, to, at, length);
        return length;
    }
}
