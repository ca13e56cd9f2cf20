package dev.sluice.client;

import static dev.sluice.embedded.FaultProxy.Direction.TO_SERVER;
import static dev.sluice.embedded.FaultProxy.Fault.CUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An insert of records remembers its columns, and must still store what a first insert would. */
class ChangingTableTest extends ServerFixture {
    private static final String COLUMNS = "bet_id UInt32, amount Decimal(9, 2)";
    private static final List<Bet> BETS = List.of(new Bet(300, new BigDecimal("1.25")));

    record Bet(long betId, BigDecimal amount) {}

    @Test
    void onlyTheFirstInsertAsksForTheColumns(Engine engine) {
        String table = table(COLUMNS + " COMMENT 'a\\n`b`', `odd\\n``name` Enum8('\\n`' = 1), next ALIAS bet_id + 1");
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy))) {
            client.insert(table, BETS);
            proxy.injectAfter("DESCRIBE", CUT, TO_SERVER, 0);
            client.insert(table, BETS);
            assertThat(proxy.fired()).isFalse();
        }
        assertThat(count(table)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ADD COLUMN betId UInt32            | (bet_id, betId) | (0,300)
            RENAME COLUMN bet_id TO BetID      | BetID           | 300
            MODIFY COLUMN amount Decimal(9, 4) | amount          | 1.25
            MODIFY COLUMN bet_id UInt64 AFTER amount | (bet_id, amount) | (300,1.25)
            ADD COLUMN note String DEFAULT 'a' | note            | a
            """)
    void aChangeIsSeenByTheNextInsert(String change, String expression, String expected) {
        // With that setting off, the server does not describe the table.
        for (int described = 0; described <= 1; described++) {
            try (Session session = db.session()) {
                InsertInto into =
                        session.into("changing").setting("input_format_defaults_for_omitted_fields", described);
                insertAndChange(into, change);
                into.insert(BETS);
                assertThat(db.query("SELECT toString(" + expression + ") FROM changing")
                                .one(String.class))
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DROP COLUMN bet_id                 | Bet.betId has no column
            ADD COLUMN BET_ID UInt32           | Bet.betId has no column
            MODIFY COLUMN bet_id UInt8         | 300 is out of range
            MODIFY COLUMN amount Decimal(9, 1) | decimal places
            """)
    void rowsThatNoLongerFitAreRefused(String change, String reason) {
        insertAndChange(db.into("changing"), change);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.insert("changing", BETS))
                .withMessageContaining(reason);
        assertThat(count("changing")).isZero();
    }

    private void insertAndChange(InsertInto into, String change) {
        db.execute("CREATE OR REPLACE TABLE changing (" + COLUMNS + ") ENGINE = MergeTree ORDER BY ()");
        into.insert(BETS);
        db.execute("TRUNCATE TABLE changing");
        db.execute("ALTER TABLE changing " + change);
    }
}
