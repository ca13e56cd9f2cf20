package dev.sluice.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CityHashTest {
    @Test
    @SuppressWarnings("deprecation") // Its makers have deprecated the reference, but the hash is frozen.
    void agreesWithClickHousesOwnAtEveryLength() {
        var bytes = new byte[(1 << 20) + 200];
        new Random(1).nextBytes(bytes);
        IntStream large = IntStream.of(4095, 4096, 65_537, 131_081, 1 << 20, (1 << 20) + 143);
        for (int length : IntStream.concat(IntStream.rangeClosed(0, 600), large).toArray()) {
            for (int offset : new int[] {0, 3, 16}) {
                long[] expected = com.clickhouse.data.ClickHouseCityHash.cityHash128(bytes, offset, length);
                assertThat(CityHash.hash128(bytes, offset, length))
                        .as("%d bytes at %d", length, offset)
                        .isEqualTo(new CityHash.Hash(expected[0], expected[1]));
            }
        }
    }
}
