package dev.sluice.tables.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Row;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A table of bets in monthly partitions, and the declaration of its daily totals. */
@ExtendWith(ClickHouseExtension.class)
public abstract class RollupFixture {
    protected static final TableName NAME = TableName.parse("daily");
    protected static final Rollup DAILY = Rollup.of("daily", "bets")
            .key("day", "toDate(at)")
            .key("player")
            .measure("bets", "count()")
            .measure("amount", "sum(amount)");
    protected static final String GROUP_BY =
            "SELECT toDate(at) AS day, player, count(), sum(amount) FROM bets GROUP BY ALL ORDER BY ALL";

    protected ClickHouse db;
    protected Rollups rollups;

    @BeforeEach
    protected void createBets(TestDatabase database) {
        db = ClickHouse.connect(database.url());
        rollups = new Rollups(db);
        db.execute("""
                CREATE TABLE bets (at DateTime('UTC'), player UInt32, amount Decimal(18, 2))
                ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at""");
    }

    @AfterEach
    protected void disconnect() {
        db.close();
    }

    /** One bet for each of some players. */
    protected void bet(String day, int players) {
        db.execute("INSERT INTO bets SELECT '%s 12:00:00', number, 1.25 + number FROM numbers(%d)"
                .formatted(day, players));
    }

    /** Bets that the rollup misses, as after a crash between the two tables. */
    protected void betUnseen(String day, int players) {
        db.execute("DETACH TABLE daily_feed");
        bet(day, players);
        db.execute("ATTACH TABLE daily_feed");
    }

    protected List<String> rows(String sql) {
        return db.query(sql).list(Row.class).stream()
                .map(row -> IntStream.range(0, row.names().size())
                        .mapToObj(i -> String.valueOf(row.get(i)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    protected void assertEqualsItsSource() {
        assertThat(rows("SELECT * FROM daily ORDER BY ALL"))
                .isEqualTo(rows(GROUP_BY))
                .isNotEmpty();
    }
}
