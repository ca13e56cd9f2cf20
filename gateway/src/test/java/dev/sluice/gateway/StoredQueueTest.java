package dev.sluice.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.gateway.dialect.Login;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * State folders as earlier gateways left them when they were killed. Add one for each new format, and never change one.
 *
 * <p>In each, {@code writer} has three requests queued for {@code t}: the id 1 as CSV under the token {@code once}, the id 2 as
 * RowBinary, and the ids 3 to 1,000 as JSON.
 */
class StoredQueueTest {
    private static final Login WRITER = new Login("writer", "the writer's password");

    @ParameterizedTest
    @ValueSource(strings = {"gateway-2.db.gz", "gateway-3.db.gz"})
    void isDeliveredWithItsSendersPasswordAndKeepsItsTokens(String fixture, @TempDir Path state, @TempDir Path dir)
            throws IOException {
        try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream("/stored/" + fixture))) {
            Files.copy(in, state.resolve("sluice.db"));
        }
        try (Engine engine = Engine.builder(dir)
                        .user(WRITER.user(), WRITER.password(), "GRANT INSERT ON default.t")
                        .start();
                ClickHouse db = ClickHouse.connect(engine.url());
                var rig = new Rig(state, engine.url(), engine.httpPort(), engine.password(), "default")) {
            db.execute("CREATE TABLE t (id UInt32, s String) ENGINE = MergeTree ORDER BY id");
            rig.key = "a key that the stored folders were sealed with";
            rig.start().awaitDelivery();
            rig.login = WRITER;
            rig.insert(BeforeServer.CSV + "&insert_deduplication_token=once", "1,row 1");
            rig.awaitDelivery();

            assertThat(db.query("SELECT id FROM t WHERE s = concat('row ', id) ORDER BY id")
                            .list(Integer.class))
                    .isEqualTo(IntStream.rangeClosed(1, 1000).boxed().toList());
        }
    }
}
