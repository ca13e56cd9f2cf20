package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * An insert that never stores a row twice and never guesses. Opening it is retried, as no row has been sent. After that,
 * only the server's reply or its query log makes it a success.
 */
final class GuardedInsert implements AutoCloseable {
    private static final int UNKNOWN_STATUS_OF_INSERT = 319;
    private static final int MAX_REOPENINGS = 3;
    private static final Duration LONGEST_INQUIRY = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final InsertTarget target;
    private final Instant started = Instant.now();
    private final long startNanos;
    private final Insert insert;
    private String queryId = UUID.randomUUID().toString();
    private int reopened;
    private long rowsSent;
    private boolean finished;

    GuardedInsert(InsertTarget target, List<String> columns) {
        this(target, target.statement(columns), System.nanoTime());
    }

    /** The target's time-out counts from {@code startNanos}. */
    GuardedInsert(InsertTarget target, StatementText statement, long startNanos) {
        this.target = target;
        this.startNanos = startNanos;
        insert = open(statement);
    }

    private Insert open(StatementText statement) {
        while (true) {
            try {
                return target.open(statement, queryId, startNanos);
            } catch (ServerException e) {
                // The id is ours alone, so this is a try whose connection broke, and which the server still holds open.
                if (e.code() != Evidence.QUERY_ID_RUNNING || ++reopened > MAX_REOPENINGS) throw e;
                queryId = UUID.randomUUID().toString();
            }
        }
    }

    private boolean canReconnect() {
        return target.lender() instanceof Pool && !Thread.currentThread().isInterrupted();
    }

    Block sample() {
        return insert.sample();
    }

    String tableColumns() {
        return insert.tableColumns();
    }

    /** Whether any row may have reached the server. */
    boolean hasSent() {
        return rowsSent > 0;
    }

    /** Sends a block that is not the last. The caller passes any failure through {@link #failureAfterSending}. */
    void send(Block block) {
        count(block);
        insert.send(block);
    }

    private void count(Block block) {
        insert.check(block);
        rowsSent += block.rows();
    }

    /** Sends the last block, which may be empty, and returns once all rows are stored. */
    void finish(Block last) {
        // The log would not show whether the server got all of several blocks, or stored the rows that it queued.
        boolean provable = !hasSent() && !target.isAsync();
        try {
            count(last);
            finished = true;
            insert.finishWith(last);
        } catch (ConnectionException | ProtocolException e) {
            insert.close();
            if (!(provable && hasSent() && canReconnect() && isLoggedAsFinished(e))) throw failure(e);
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    /** What to tell the caller when {@code cause} ends the insert. */
    private RuntimeException failure(RuntimeException cause) {
        return hasSent() ? failureAfterSending(cause) : cause;
    }

    RuntimeException failureAfterSending(Throwable cause) {
        // The caller's stream of rows may come from another query, whose error is no verdict on this one.
        if (cause instanceof ServerException refusal
                && refusal.queryId().equals(queryId)
                && refusal.code() != UNKNOWN_STATUS_OF_INSERT) return refusal;
        return new UnknownOutcomeException(target.table().toString(), queryId, rowsSent, cause);
    }

    private boolean isLoggedAsFinished(ClickHouseException cause) {
        long askedNanos = System.nanoTime();
        Duration timeout = target.timeout();
        Duration left = timeout == null ? LONGEST_INQUIRY : timeout.minusNanos(askedNanos - startNanos);
        if (!left.isPositive()) return false;
        Duration patience = left.compareTo(LONGEST_INQUIRY) < 0 ? left : LONGEST_INQUIRY;
        long deadline = askedNanos + patience.toNanos();
        var evidence =
                new Evidence(sql -> new Query(target.lender(), new StatementText(sql)).timeout(patience, askedNanos));
        try {
            while (evidence.isRunning(queryId)) {
                if (System.nanoTime() - deadline > 0 || !canReconnect()) return false;
                LockSupport.parkNanos(PAUSE.toNanos());
            }
            return evidence.loggedEnding(queryId, started).orElse(null) instanceof Ending.Finished;
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
            return false;
        }
    }

    /** An insert that sent nothing is ended with no rows, which keeps its connection. Any other is abandoned. */
    @Override
    public void close() {
        try (insert) {
            if (!hasSent() && !finished) insert.finish();
        }
    }
}
