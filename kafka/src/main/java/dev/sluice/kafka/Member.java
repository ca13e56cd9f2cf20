package dev.sluice.kafka;

import dev.sluice.pipeline.source.ReassignedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member of the consumer group. Its thread polls whatever the pipeline does, so it stays a member through any pause. */
final class Member implements ConsumerRebalanceListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration POLL_FOR_A_COMMIT = Duration.ofMillis(1);

    /** How long the group is kept waiting for a batch that is under way. One that is left is settled by the next owners. */
    private static final Duration HANDOVER_LIMIT = Duration.ofSeconds(10);

    private final KafkaOptions options;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final PollLimit limit = new PollLimit();
    private final Health health;
    private final Committer committer;
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Thread thread;
    private volatile Tenure tenure = newTenure(List.of());
    private volatile boolean closed;
    private @Nullable ConsumerGroupMetadata generation;
    private boolean fetching;
    private long polledAt;

    Member(KafkaOptions options) {
        this.options = options;
        consumer = ClientProperties.member(options, limit);
        health = new Health(options, consumer);
        committer = new Committer(consumer, options, this::rejoin);
        thread = Thread.ofPlatform()
                .daemon()
                .name("sluice-kafka-" + options.group())
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    Health health() {
        return health;
    }

    /** The present tenure. Between two generations it is one without partitions. */
    Tenure tenure() {
        return tenure;
    }

    Map<TopicPartition, OffsetAndMetadata> committed(Tenure held) throws IOException {
        return ask(
                held,
                answer -> answer.complete(
                        undisturbed(() -> consumer.committed(held.partitions, ClientProperties.PATIENCE))));
    }

    /** Fetches from these offsets, and the other partitions from where they are. */
    void seek(Tenure held, Map<TopicPartition, Long> offsets) throws IOException {
        ask(held, answer -> {
            offsets.forEach(consumer::seek);
            held.setReading(true);
            answer.complete(true);
        });
    }

    void commit(Tenure held, Map<TopicPartition, OffsetAndMetadata> offsets) throws IOException {
        this.<Boolean>ask(held, answer -> committer.commit(held, offsets, answer));
    }

    /** Ends the tenure, and has the group make a new one. */
    ReassignedException abandon(Tenure held) {
        submit(() -> rejoin(held));
        held.end();
        return Tenure.ended();
    }

    private <T> T ask(Tenure held, Consumer<CompletableFuture<T>> task) throws IOException {
        var answer = new CompletableFuture<T>();
        submit(() -> {
            try {
                if (held.isOver()) throw Tenure.ended();
                task.accept(answer);
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
            }
        });
        while (true) {
            try {
                return answer.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                health.checkAlive();
                if (held.isOver()) throw Tenure.ended();
            } catch (ExecutionException e) {
                throw Failures.translate(options, e);
            } catch (InterruptedException e) {
                throw Failures.interrupted();
            }
        }
    }

    private void submit(Runnable task) {
        tasks.add(task);
        consumer.wakeup();
    }

    /** Repeats a call that a wake-up has ended, since that was meant for a poll. */
    static <T> T undisturbed(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (WakeupException meantForAPoll) {
                // It is used up now.
            }
        }
    }

    private void run() {
        try {
            if (options.pattern() == null) consumer.subscribe(options.topics(), this);
            else consumer.subscribe(options.pattern(), this);
            while (!closed) step();
        } catch (InterruptedException | RuntimeException | Error e) {
            health.died(new IllegalStateException("polling Kafka failed: " + e, e));
        } finally {
            closed = true;
            tenure.end();
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private void step() throws InterruptedException {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) task.run();
        boolean wanted = tenure.wantsRecords();
        boolean isDue = wanted || committer.isWaiting() || System.nanoTime() - polledAt >= POLL.toNanos();
        if (isDue) poll(wanted);
        else runTask(POLL);
        if (tenure.isHeld()) tenure.lag.follow(consumer, fetching);
    }

    private void runTask(Duration wait) throws InterruptedException {
        Runnable task = tasks.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (task != null) task.run();
    }

    private void poll(boolean wanted) throws InterruptedException {
        if (wanted && !fetching) consumer.resume(consumer.assignment());
        if (!wanted && fetching) consumer.pause(consumer.assignment());
        fetching = wanted;
        Tenure polledFor = tenure;
        try {
            Duration wait =
                    committer.isWaiting() || (!wanted && !tenure.partitions.isEmpty()) ? POLL_FOR_A_COMMIT : POLL;
            limit.poll(consumer, wait).forEach(polledFor::add);
            polledAt = tenure.partitions.isEmpty() ? polledAt : System.nanoTime();
        } catch (WakeupException forATask) {
            // The next step runs it.
        } catch (OffsetOutOfRangeException e) {
            polledFor.setReading(false);
            polledFor.add(new Fetched.OutOfRange(e.offsetOutOfRangePartitions()));
        } catch (KafkaException e) {
            health.failed(e);
            runTask(Duration.ofSeconds(1));
        }
    }

    private void rejoin(Tenure held) {
        if (held != tenure) return;

        replaceTenure(List.of());
        consumer.enforceRebalance("Sluice has given up its partitions");
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        health.joined();
        // The pipeline chooses the offsets. Until then a partition needs one all the same, or polls fail.
        consumer.pause(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
        fetching = false;
        // Only a new generation fences out the commits of the last tenure.
        if (consumer.groupMetadata().equals(generation)) {
            consumer.enforceRebalance("Sluice needs a new generation");
            return;
        }
        generation = consumer.groupMetadata();
        LOG.info("{}: this consumer has {} of the partitions", options.group(), partitions.size());
        replaceTenure(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        tenure.beginToEnd();
        long deadline = System.nanoTime() + HANDOVER_LIMIT.toNanos();
        try {
            committer.finishWaiting();
            while (!closed && tenure.isMidBatch() && !tenure.isOver() && System.nanoTime() - deadline < 0)
                runTask(Duration.ofMillis(10));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            replaceTenure(List.of());
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        LOG.warn("{}: this consumer was away too long, and has lost its partitions", options.group());
        replaceTenure(List.of());
    }

    private void replaceTenure(Collection<TopicPartition> partitions) {
        Tenure old = tenure;
        tenure = newTenure(partitions);
        old.end();
    }

    private Tenure newTenure(Collection<TopicPartition> partitions) {
        return new Tenure(partitions, () -> tasks.add(() -> {}));
    }

    /** Leaves the group, so that the others need not wait for this member's session to end. */
    @Override
    public void close() {
        closed = true;
        submit(() -> {});
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
