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
    private final Insert insert;
    private String queryId = UUID.randomUUID().toString();
    private int reopened;
    private long rowsSent;
    private boolean finished;

    GuardedInsert(InsertTarget target, List<String> columns) {
        this.target = target;
        insert = open(columns);
    }

    private Insert open(List<String> columns) {
        while (true) {
            try {
                return target.statement(columns, queryId).openInsert();
            } catch (ServerException e) {
                // The id is ours alone, so this is a try whose connection broke, and which the server still holds open.
                if (e.code() != Evidence.QUERY_ID_RUNNING || ++reopened > MAX_REOPENINGS) throw e;
                queryId = UUID.randomUUID().toString();
            }
        }
    }

    private boolean canReconnect() {
        return target.db() instanceof ClickHouse && !Thread.currentThread().isInterrupted();
    }

    Block sample() {
        return insert.sample();
    }

    /** Whether any row may have reached the server. */
    boolean hasSent() {
        return rowsSent > 0;
    }

    /** Sends a block that is not the last. The caller passes any failure through {@link #failureAfterSending}. */
    void send(Block block) {
        insert.check(block);
        rowsSent += block.rows();
        insert.send(block);
    }

    /** Sends the last block, which may be empty, and returns once all rows are stored. */
    void finish(Block last) {
        // The log would not show whether the server got all of several blocks, or stored the rows that it queued.
        boolean provable = !hasSent() && !target.isAsync();
        try {
            send(last);
            finished = true;
            insert.finish();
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
        Duration timeout = target.timeout();
        Duration patience = timeout != null && timeout.compareTo(LONGEST_INQUIRY) < 0 ? timeout : LONGEST_INQUIRY;
        long deadline = System.nanoTime() + patience.toNanos();
        var evidence = new Evidence(sql -> target.db().query(sql).timeout(patience));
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
