package dev.sluice.pipeline.state;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumsTest {
    /** State folders hold such fingerprints, so they must never change. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 1001, 1 << 20, 3_000_007})
    void aFingerprintTakenInPartsIsThatOfOnePass(int size, @TempDir Path dir) throws IOException {
        var bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        var first = new CRC32C();
        var second = new CRC32();
        first.update(bytes);
        second.update(bytes);

        assertEquals(
                size + "-" + Long.toHexString(first.getValue()) + "-" + Long.toHexString(second.getValue()),
                new FileContent(Files.write(dir.resolve("file"), bytes)).fingerprint());
    }
}
