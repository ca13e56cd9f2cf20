package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompressionTest extends ServerFixture {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Blob(byte[] v) {}

    @ParameterizedTest(name = "sends {0}, receives {1}")
    @CsvSource({"lz4, LZ4", "zstd, ZSTD", "lz4, ZSTD", "zstd, NONE", "none, LZ4"})
    void carriesABlockThatSpansFrames(String sent, String received, Engine engine) {
        var bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        Arrays.fill(bytes, 2 << 20, bytes.length, (byte) 'x');
        var crc = new CRC32();
        crc.update(bytes);
        String table = table("v String");
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy) + "?compression=" + sent)) {
            client.insert(table, List.of(new Blob(bytes)));
            assertThat(db.query("SELECT CRC32(v) FROM " + table).one(Long.class))
                    .isEqualTo(crc.getValue());
            assertThat(proxy.bytes(Direction.TO_SERVER) < bytes.length).isEqualTo(!sent.equals("none"));

            byte[] back = client.query("SELECT v FROM " + table)
                    .setting("network_compression_method", received)
                    .one(byte[].class);
            assertThat(Arrays.mismatch(back, bytes)).isEqualTo(-1);
        }
    }
}
