package dev.sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.rollup.Rollup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollupConfigTest {
    @TempDir
    Path dir;

    @Test
    void keepsTheOrderOfTheColumns() throws IOException {
        RollupConfig read = read("""
                rollups:
                  stats.daily:
                    source: bets
                    keys:
                      player: player
                      day: toDate(at, 'UTC')
                    measures:
                      won: sum(if(won, amount, 0))
                      bets: count()
                    postgres:
                      url: ${PG}
                """);
        assertThat(read.rollup())
                .isEqualTo(Rollup.of("stats.daily", "bets")
                        .key("player")
                        .key("day", "toDate(at, 'UTC')")
                        .measure("won", "sum(if(won, amount, 0))")
                        .measure("bets", "count()"));
        assertThat(read.postgres().table()).isEqualTo(TableName.parse("daily"));
        assertThat(read.postgres().every()).isEqualTo(Duration.ofMinutes(1));
        assertThat(read.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            keys: [a], measures: { n: count() }                                  | rollups.r.source is missing
            source: t, measures: { n: count() }                                  | rollups.r.keys is missing
            source: t, keys: [a]                                                 | rollups.r.measures is missing
            source: t, keys: [a], measures: { n: amount }                        | rollups.r.measures.n: 'amount' is not a measure
            source: t, keys: [a], measures: { a: count() }                       | two columns are named a
            source: t, keys: [a], measures: { n: count() }, postgres: { url: x } | rollups.r.postgres.url: expected a URL
            source: t, keys: [a], measures: { n: count() }, check-every: 0s      | at least 1s
            """)
    void namesTheKeyThatIsWrong(String rollup, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("rollups: { r: { " + rollup + " } }"))
                .withMessageContaining(message);
    }

    private RollupConfig read(String yaml) throws IOException {
        Path file = Files.writeString(dir.resolve("sluice.yaml"), yaml);
        return Config.read(file, Map.of("PG", "postgresql://app:secret@localhost/players"))
                .rollups()
                .getFirst();
    }
}
