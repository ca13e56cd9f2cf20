package dev.sluice.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.state.FileLoad;
import dev.sluice.pipeline.state.StateFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(ClickHouseExtension.class)
class AuditTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1                                                                | 0 | 0 | true  | true
            DELETE FROM bets WHERE bet_id = FIRST                                   | 1 | 0 | false | true
            INSERT INTO bets SELECT * FROM bets WHERE bet_id = FIRST                | 0 | 1 | false | false
            ALTER TABLE bets UPDATE bet_id = FIRST WHERE bet_id = FIRST + 1         | 1 | 1 | false | true
            ALTER TABLE bets UPDATE amount = amount + 1 WHERE bet_id = FIRST        | 0 | 0 | false | true
            TRUNCATE TABLE sluice_dead_letters                                      | 0 | 0 | false | true
            INSERT INTO sluice_dead_letters SELECT * FROM sluice_dead_letters       | 0 | 0 | false | true
            ALTER TABLE sluice_dead_letters UPDATE unsure = true WHERE 1            | 0 | 0 | false | true
            INSERT INTO daily_turnover (turnover) SELECT 1                          | 0 | 0 | true  | false
            """)
    @Tag("slow")
    void findsEveryDamage(
            String damage,
            long lost,
            long duplicated,
            boolean table,
            boolean rollup,
            TestDatabase database,
            @TempDir Path dir)
            throws Exception {
        var bets = new Bets(Duration.ofHours(1));
        var text = new StringBuilder("not a bet\n");
        for (int i = 0; i < 10; i++) bets.appendTo(text);
        try (var db = ClickHouse.connect(database.url());
                var state = StateFolder.open(dir)) {
            Bets.createTables(db);
            Pipeline pipeline = Pipeline.builder(db, "bets").build();
            try (FileLoad load = state.load(Files.writeString(dir.resolve("bets"), text), pipeline.check(), false)) {
                pipeline.run(load);
            }
            db.query(damage.replace("FIRST", Long.toString(Bets.FIRST_ID)))
                    .setting("mutations_sync", 1)
                    .execute();

            assertThat(Audit.readBack(db, bets, 11))
                    .extracting(Audit::lost, Audit::duplicated, Audit::tableAddsUp, Audit::rollupAddsUp)
                    .containsExactly(lost, duplicated, table, rollup);
        }
    }
}
