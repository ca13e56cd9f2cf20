package dev.sluice.app.demo;

import dev.sluice.client.Queries;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * What was sent, beside what ClickHouse holds.
 *
 * @param accepted the messages that were answered with 200
 * @param bad how many of them were meant to be dead letters
 */
public record Audit(long accepted, long bad, BigDecimal turnoverSent, Stored stored) {
    // The id 0 is left to other writers.
    private static final String READ_BACK = """
            SELECT count() AS rows, uniqExactIf(bet_id, bet_id BETWEEN {first:UInt64} AND {last:UInt64}) AS distinct_bets, sum(amount) AS turnover,
                (SELECT count() FROM sluice_dead_letters) AS dead_letters,
                (SELECT countIf(unsure) FROM sluice_dead_letters) AS unsure,
                (SELECT sum(turnover) FROM daily_turnover) AS rollup_turnover
            FROM bets WHERE bet_id != 0""";

    /** What ClickHouse holds. */
    public record Stored(
            long rows,
            long distinctBets,
            BigDecimal turnover,
            long deadLetters,
            long unsure,
            BigDecimal rollupTurnover) {}

    public static Audit readBack(Queries db, Bets sent, long accepted) {
        Stored stored = db.query(READ_BACK)
                .param("first", Bets.FIRST_ID)
                .param("last", Bets.FIRST_ID + sent.count() - 1)
                .one(Stored.class);
        return new Audit(accepted, accepted - sent.count(), sent.turnover(), stored);
    }

    public long duplicated() {
        return stored.rows - stored.distinctBets;
    }

    public long lost() {
        return accepted - bad - stored.distinctBets;
    }

    /** Whether every bet is in the table once with its amount, and every bad message in the dead letters once. */
    public boolean tableAddsUp() {
        return duplicated() == 0
                && lost() == 0
                && stored.deadLetters == bad
                && stored.unsure == 0
                && stored.turnover.compareTo(turnoverSent) == 0;
    }

    public boolean rollupAddsUp() {
        return stored.rollupTurnover.compareTo(turnoverSent) == 0;
    }

    /** The counts, one a line. */
    public String table() {
        return String.format(
                Locale.ROOT,
                """
                  accepted      %,12d
                  stored        %,12d
                  dead-lettered %,12d
                  duplicated    %,12d
                  lost          %,12d

                  turnover sent           %,18.2f
                  turnover in the table   %,18.2f
                  turnover in the rollup  %,18.2f
                """,
                accepted,
                stored.rows,
                stored.deadLetters,
                duplicated(),
                lost(),
                turnoverSent,
                stored.turnover,
                stored.rollupTurnover);
    }
}
