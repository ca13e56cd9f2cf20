package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.embedded.Engine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A user whose profile says {@code readonly=1}, and for whom the server refuses any setting that the client adds. */
@Tag("slow")
class ReadOnlyUserTest {
    record Slip(long stake, List<String> tags) {}

    record Event(Slip slip, Object anything, Object either) {}

    private static final Event EVENT = new Event(new Slip(5, List.of("live")), 7L, "x");

    private static Engine engine;

    @BeforeAll
    static void start(@TempDir Path dir) {
        engine = Engine.builder(dir)
                .readOnlyUser("reader", "secret", "GRANT SELECT, INSERT ON default.events")
                .start();
        try (var db = ClickHouse.connect(engine.url())) {
            db.execute("""
                    CREATE TABLE events (slip JSON, anything Dynamic, either Variant(Int8, String))
                    ENGINE = MergeTree ORDER BY ()""");
            db.insert("events", List.of(EVENT));
        }
    }

    private static ClickHouse reader(Compression compression) {
        return ClickHouse.builder(engine.url())
                .user("reader", "secret")
                .compression(compression)
                .build();
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    @ParameterizedTest
    @EnumSource
    void readsTheTypesThatHaveNoFixedLayout(Compression compression) {
        try (var db = reader(compression)) {
            Query query = db.query("SELECT * FROM events").timeout(Duration.ofMinutes(1));
            assertThat(query.one(Event.class)).isEqualTo(EVENT);
        }
    }

    @Test
    void passesThemAsParameters() {
        try (var db = reader(Compression.LZ4)) {
            Query query = db.query(
                            "SELECT {s:JSON} AS slip, {a:Dynamic} AS anything, {e:Variant(Int8, String)} AS either")
                    .param("s", Map.of("stake", 5L, "tags", List.of("live")))
                    .param("a", 7L)
                    .param("e", "x");
            assertThat(query.one(Event.class)).isEqualTo(EVENT);
        }
    }

    @Test
    void anInsertIsRefusedByNameAndReadsGoOn() {
        try (var db = reader(Compression.LZ4)) {
            assertThatExceptionOfType(ServerException.class)
                    .isThrownBy(() -> db.insert("events", List.of(EVENT)))
                    .satisfies(e -> assertThat(e.name()).isEqualTo("READONLY"));
            assertThat(db.query("SELECT count() FROM events").one(Long.class)).isOne();
        }
    }
}
