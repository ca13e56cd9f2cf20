package dev.sluice.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FramesTest {
    private static final int PLAIN_SIZE_AT = FrameCodec.CHECKSUM_BYTES + 5;

    @ParameterizedTest
    @EnumSource
    void carriesBytesThatCompressAndBytesThatDoNot(FrameCodec codec) throws IOException {
        for (int length : new int[] {1, 100, (128 << 10) - 1, 128 << 10, (128 << 10) + 1, 1_000_000}) {
            for (byte[] plain : new byte[][] {new byte[length], noise(length)}) {
                assertThat(Arrays.mismatch(unframe(frame(codec, plain), length), plain))
                        .isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void noticesEveryFlippedBit(FrameCodec codec) throws IOException {
        byte[] framed = frame(codec, noise(20));
        for (int bit = 0; bit < 8 * framed.length; bit++) {
            byte[] damaged = framed.clone();
            damaged[bit / 8] ^= (byte) (1 << bit % 8);
            assertThatThrownBy(() -> unframe(damaged, 20))
                    .as("bit %d", bit)
                    .isInstanceOfAny(MalformedDataException.class, EOFException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void failsOnEveryTruncatedFrame(FrameCodec codec) throws IOException {
        byte[] framed = frame(codec, noise(20));
        for (int length = 0; length < framed.length; length++) {
            byte[] cut = Arrays.copyOf(framed, length);
            assertThatThrownBy(() -> unframe(cut, 20)).isInstanceOf(EOFException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAFalseSizeUnderATrueChecksum(FrameCodec codec) throws IOException {
        for (int size : new int[] {19, 21, -1, Integer.MAX_VALUE}) {
            byte[] framed = frame(codec, noise(20));
            LittleEndian.putInt(framed, PLAIN_SIZE_AT, size);
            var hash = CityHash.hash128(framed, FrameCodec.CHECKSUM_BYTES, framed.length - FrameCodec.CHECKSUM_BYTES);
            LittleEndian.putLong(framed, 0, hash.low());
            LittleEndian.putLong(framed, 8, hash.high());
            assertThatThrownBy(() -> unframe(framed, 1)).isInstanceOf(MalformedDataException.class);
        }
    }

    private static byte[] noise(int length) {
        var bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static byte[] frame(FrameCodec codec, byte[] plain) throws IOException {
        var sink = new ByteArrayOutputStream();
        var out = new WireOutput(sink);
        new FrameOutput(out, codec).write(plain);
        out.flush();
        return sink.toByteArray();
    }

    private static byte[] unframe(byte[] framed, int length) throws IOException {
        var frames = new FrameInput(new WireInput(new ByteArrayInputStream(framed)));
        return new WireInput(frames).readInto(new byte[length], 0, length);
    }
}
