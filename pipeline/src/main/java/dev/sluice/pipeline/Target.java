package dev.sluice.pipeline;

import dev.sluice.client.proof.Ending;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that delivery asks of ClickHouse, during one try and on one server. Each call may throw a
 * {@link dev.sluice.client.ClickHouseException}.
 */
interface Target extends AutoCloseable {
    /** An INSERT that the server has registered, and that will time out unless its rows come soon. */
    interface OpenInsert extends AutoCloseable {
        /** Sends the rows as one block, and returns when they are stored. */
        void send();

        /** Abandons the insert, unless it was sent. */
        @Override
        void close();
    }

    /**
     * The rows that carry one id.
     *
     * @param partitions keys of the table partitions that hold any of them
     */
    record Landed(Set<Long> partitions, long rows) {}

    /**
     * The rows that a table refuses.
     *
     * @param reasons why each refused row is refused
     * @param thrownCodes the errors that expressions threw for them
     */
    record Refusals(Map<Integer, String> reasons, Set<Integer> thrownCodes) {}

    /**
     * Makes the dead-letter table, so that a missing grant shows before the first bad message.
     *
     * @throws dev.sluice.pipeline.source.RefusedException if a shard would override a pinned setting
     */
    void prepare();

    /** The table, as the server that this target reaches has it. */
    Table describe();

    /** The server's uptime and these tables' block counters; empty if this user may not see them. */
    Optional<Windows.Reading> read(List<TableName> tables);

    /** Turns the rows' text into values, or else returns why each row that does not parse is refused. It writes nothing. */
    default Map<Integer, String> parse(Rows rows) {
        return Map.of();
    }

    /** Opens the insert of all rows but those in the table partitions {@code skipped}. */
    OpenInsert openRows(Attempt attempt, Rows rows, Set<Long> skipped, Duration limit);

    OpenInsert openLetters(Attempt attempt, List<Verdict> verdicts, Duration limit);

    boolean isRunning(String queryId);

    /** Whether any shard still works on an insert, which can outlast the server that passed it on. All must answer. */
    boolean isRunningOnShards(Table table, String queryId);

    /** What the cluster says about a try that went to another server. */
    Takeover takeover(Table table, Attempt attempt);

    /** Lets the next try connect anew, and so perhaps to another server. Only {@link #close} may follow. */
    void leave();

    /** What the query log says of the try. Its silence proves nothing. */
    Optional<Ending> loggedEnding(Attempt attempt);

    /** The messages that have a dead letter under a batch's first id. */
    Set<Place> storedVerdicts(long key);

    /** For each of the ids that has rows, where they are. A replica first catches up with the others. */
    Map<Long, Landed> landed(Table table, List<Long> ids);

    /** Asks which rows the table itself refuses. It writes nothing. */
    Refusals refusals(Rows rows);

    /** Records that the table's views may lack or repeat the rows that carry these ids. */
    void reportUnverified(Table table, long key, List<Long> ids);

    @Override
    void close();
}
