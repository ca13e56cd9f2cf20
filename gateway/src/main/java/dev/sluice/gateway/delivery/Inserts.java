package dev.sluice.gateway.delivery;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClientBuilder;
import dev.sluice.client.sql.Sql;
import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.gateway.dialect.NotQueueableException;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.state.KeyReusedException;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.QueueFullException;
import dev.sluice.pipeline.state.RequestKey;
import dev.sluice.pipeline.state.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks inserts, keeps them in the local queue, and delivers them in batches with their senders' rights. */
public final class Inserts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inserts.class);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final Duration SWEEP = Duration.ofSeconds(15);
    private static final Duration NOTE_INTERVAL = Duration.ofMinutes(1);
    private static final int MAX_TOKEN_LENGTH = 1024;
    private static final int BAD_ARGUMENTS = 36;

    /**
     * A request that is synced.
     *
     * @param rows how many it has; 0 if that is not known yet
     * @param duplicate whether it was taken before, under the same token
     * @param offset its place in the queue, for {@link #arrival}
     */
    public record Accepted(int rows, boolean duplicate, long offset) {}

    private final InsertOptions options;
    private final ClickHouse own;
    private final Senders senders;
    private final Examiner examiner;
    private final Admissions admissions;
    private final Lanes lanes;
    private final Arrivals arrivals;
    private final Thread sweeper;
    private final AtomicLong nextDuplicateNote = new AtomicLong(System.nanoTime());

    /**
     * Starts to deliver what an earlier run left in the queue.
     *
     * @param server gives a new builder for Sluice's own account at each call
     */
    public Inserts(StateFolder state, LocalQueue queue, Supplier<ClientBuilder> server, InsertOptions options)
            throws IOException {
        this.options = options;
        Seal seal = options.key() == null ? Seal.ofFile(state.dir().resolve("gateway.key")) : new Seal(options.key());
        senders = new Senders(state.senders(), seal, server);
        // No lane ever waits for another's connections.
        own = server.get().poolSize(4 * Lanes.MAX_OPEN).build();
        examiner = new Examiner(server, senders, state.layouts(), Admissions.MAX_EXAMINED);
        admissions = new Admissions(examiner);
        lanes = new Lanes(queue, own, senders, options.batch());
        arrivals = new Arrivals(queue, own);
        sweeper = Thread.ofVirtual().name("sluice-lanes").start(this::sweep);
    }

    /** Whether a queue of the state folder is one of the gateway's, and not a pipeline's. */
    public static boolean ownsQueue(String name) {
        return Route.isQueueName(name);
    }

    /**
     * Takes a request. The answer fails with a {@link Refusal} or a {@link NotQueueableException}; see {@link #failure}.
     *
     * @param decoder runs the work that takes time in proportion to the request's size
     */
    public CompletableFuture<Accepted> submit(InsertRequest request, Executor decoder) {
        return submit(request, options.tokensKept(), decoder, false);
    }

    /** With {@code strict}, a request that is known to be bad is refused, and does not become a dead letter. */
    CompletableFuture<Accepted> submit(InsertRequest request, Duration tokenKept, Executor decoder, boolean strict) {
        return admissions
                .of(request)
                .thenCompose(current -> choose(request, current.admission(), decoder)
                        .thenCompose(choice -> {
                            if (strict && choice.problem() != null) throw Refusal.badData(choice.problem());
                            return enqueue(request, choice, tokenKept, current.confirmed());
                        }));
    }

    private CompletableFuture<Admission.Choice> choose(InsertRequest request, Admission admission, Executor decoder) {
        return CompletableFuture.supplyAsync(() -> admission.choose(request), decoder)
                // The table may have changed a moment ago.
                .thenCompose(choice -> choice.problem() == null
                        ? CompletableFuture.completedFuture(choice)
                        : admissions
                                .renewed(request.shape())
                                .thenApplyAsync(fresh -> fresh.chooseAgain(request), decoder));
    }

    private CompletableFuture<Accepted> enqueue(
            InsertRequest request, Admission.Choice choice, Duration tokenKept, boolean confirmed) {
        if (request.length() == 0) throw new NotQueueableException("it has no data");
        if (request.length() > Message.MAX_BYTES) throw Refusal.tooLarge("the data is over 16 MiB");
        String token = request.token();
        if (token != null && token.length() > MAX_TOKEN_LENGTH)
            throw new Refusal(400, BAD_ARGUMENTS, "an insert_deduplication_token may have 1,024 characters");
        Route route = confirmed ? choice.route() : choice.route().unconfirmed(request.shape());
        // One user's tokens must not be able to keep another's rows out.
        RequestKey key = token == null
                ? null
                : new RequestKey(
                        Sql.string(route.user()) + route.table().sql(),
                        token,
                        tokenKept,
                        confirmed ? route.owner() : "");
        var parcel = new Parcel(Integer.BYTES + request.length());
        parcel.add(request.body(), request.start(), request.length());
        boolean waits = request.waits();
        return lanes.append(route, parcel, key).thenCompose(receipt -> {
            if (receipt.duplicate()) noteDuplicate(route);
            var accepted = new Accepted(choice.rows(), receipt.duplicate(), receipt.offset());
            return waits
                    ? arrival(accepted).thenApply(unused -> accepted)
                    : CompletableFuture.completedFuture(accepted);
        });
    }

    /** Completes once the request's rows are in their table, or fails with a {@link Refusal}. */
    public CompletableFuture<Void> arrival(Accepted request) {
        return arrivals.await(request.offset);
    }

    private void noteDuplicate(Route route) {
        long now = System.nanoTime();
        long due = nextDuplicateNote.get();
        if (now - due < 0 || !nextDuplicateNote.compareAndSet(due, now + NOTE_INTERVAL.toNanos())) return;
        LOG.info(
                "{}: a request is not stored again, since its token is known; a token outlasts TRUNCATE and DROP PARTITION",
                route);
    }

    /** What a failed answer comes to: a {@link Refusal} or a {@link NotQueueableException}. */
    public static RuntimeException failure(Throwable thrown) {
        return switch (thrown) {
            case CompletionException wrapped -> failure(requireNonNull(wrapped.getCause()));
            case UncheckedIOException wrapped -> failure(requireNonNull(wrapped.getCause()));
            case Refusal refusal -> refusal;
            case NotQueueableException other -> other;
            case KeyReusedException reused ->
                new Refusal(422, BAD_ARGUMENTS, "this insert_deduplication_token was already used for other data");
            case QueueFullException full -> Refusal.unavailable(requireNonNull(full.getMessage()));
            case IOException unwritten -> Refusal.unavailable("the queue cannot be written");
            default -> {
                LOG.error("an insert could not be queued", thrown);
                yield Refusal.unavailable("the insert could not be queued; see Sluice's log");
            }
        };
    }

    /** What has been delivered since the start. Any thread may ask. */
    public Delivered delivered() {
        return lanes.delivered();
    }

    /** The groups that are open now. Any thread may ask. */
    public List<Group> groups() {
        return lanes.groups();
    }

    /** What the groups of each sender and table are doing and have done, by {@code user@table}. It reads the queue. */
    public Map<String, Activity> activities() {
        return lanes.activities();
    }

    /** Whether ClickHouse answered when an insert was last checked. */
    public boolean isServerUp() {
        return examiner.isServerUp();
    }

    /** Closes the groups that are delivered and have had no request for so long. This is done anyway after a minute. */
    public void closeIdleGroups(Duration idle) throws IOException {
        lanes.closeIdle(idle);
    }

    private void sweep() {
        while (true) {
            try {
                Thread.sleep(SWEEP);
                closeIdleGroups(IDLE);
            } catch (IOException e) {
                LOG.warn("could not close idle groups: {}", e.getMessage());
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    /** Delivers what it can in a few seconds. The rest is safe in the queue. */
    @Override
    public void close() {
        sweeper.interrupt();
        try {
            lanes.drain(DRAIN_LIMIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        arrivals.close();
        examiner.close();
        senders.close();
        own.close();
    }
}
