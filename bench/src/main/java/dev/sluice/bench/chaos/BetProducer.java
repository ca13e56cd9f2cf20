package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Bets;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Produces bets at a steady rate, with a bad message now and then. Kafka's idempotent producer writes each once. */
final class BetProducer implements AutoCloseable {
    private static final int BETS_A_TICK = 100;
    private static final int TICKS_PER_BAD_MESSAGE = 40;
    private static final Duration TICK = Duration.ofMillis(20);

    private final KafkaProducer<String, String> producer;
    private final String topic;
    private final Bets bets;
    private final Thread thread = Thread.ofPlatform().daemon().name("producer").unstarted(this::produce);
    private final AtomicLong accepted = new AtomicLong();
    private volatile boolean stopping;
    private volatile @Nullable Exception failure;

    BetProducer(String servers, String topic, Bets bets) {
        producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "delivery.timeout.ms",
                        600_000,
                        "reconnect.backoff.max.ms",
                        200,
                        "max.in.flight.requests.per.connection",
                        1),
                new StringSerializer(),
                new StringSerializer());
        this.topic = topic;
        this.bets = bets;
        thread.start();
    }

    private void produce() {
        for (int tick = 0; !stopping; tick++) {
            if (tick % TICKS_PER_BAD_MESSAGE == 0) send("bad " + tick, "{\"bet_id\":1,\"amount\":12.345}");
            for (int i = 0; i < BETS_A_TICK; i++) {
                var bet = new StringBuilder();
                bets.appendTo(bet);
                send(Long.toString(bets.count()), bet.toString());
            }
            LockSupport.parkNanos(TICK.toNanos());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
    private void send(String key, String value) {
        producer.send(new ProducerRecord<>(topic, key, value), (_, refusal) -> {
            if (refusal == null) accepted.incrementAndGet();
            else failure = refusal;
        });
    }

    /** Stops, and returns how many messages the broker has taken. */
    long finish() throws IOException, InterruptedException {
        stopping = true;
        thread.join();
        producer.flush();
        if (failure != null) throw new IOException("the broker did not take a message: " + failure, failure);
        return accepted.get();
    }

    @Override
    public void close() {
        stopping = true;
        producer.close(Duration.ZERO);
    }
}
