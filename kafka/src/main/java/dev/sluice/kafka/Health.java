package dev.sluice.kafka;

import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;

/** Why nothing comes from Kafka. Its client waits out an outage in silence, which would look like a quiet topic. */
final class Health {
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(15);

    /** An error that has not come again for this long is over. */
    private static final Duration ERROR_LIFE = Duration.ofSeconds(10);

    private record Failure(KafkaException cause, long at) {}

    private final KafkaOptions options;
    private final Metric heartbeatAge;
    private final long started = System.nanoTime();
    private volatile @Nullable Failure last;
    private volatile @Nullable RuntimeException fatal;
    private volatile boolean hasJoined;

    Health(KafkaOptions options, KafkaConsumer<?, ?> consumer) {
        this.options = options;
        heartbeatAge = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("last-heartbeat-seconds-ago"))
                .findFirst()
                .orElseThrow();
    }

    void joined() {
        hasJoined = true;
    }

    boolean hasJoined() {
        return hasJoined;
    }

    /** A login that never worked is a mistake. One that has stopped working may be mended while the pipeline waits. */
    void failed(KafkaException cause) {
        boolean refused = cause instanceof AuthenticationException || cause instanceof AuthorizationException;
        if (cause instanceof FencedInstanceIdException || (refused && !hasJoined))
            died(new RefusedException(describe(options, cause), cause));
        else last = new Failure(cause, System.nanoTime());
    }

    void died(RuntimeException cause) {
        fatal = cause;
    }

    void checkAlive() {
        RuntimeException cause = fatal;
        if (cause != null) throw cause;
    }

    void checkFlowing() throws IOException {
        Failure failure = last;
        if (failure != null && System.nanoTime() - failure.at < ERROR_LIFE.toNanos())
            throw new IOException(describe(options, failure.cause), failure.cause);
        double age = ((Number) heartbeatAge.metricValue()).doubleValue();
        double silence = age < 0 ? (System.nanoTime() - started) / 1e9 : age;
        if (silence > SILENCE_LIMIT.toSeconds()) {
            throw new IOException(
                    hasJoined
                            ? "Kafka at %s does not answer, or the group %s is waiting for a member"
                                    .formatted(options.servers(), options.group())
                            : "Kafka at %s has never answered: it is down, or its address or security.protocol (%s) is wrong"
                                    .formatted(
                                            options.servers(),
                                            options.properties().getOrDefault("security.protocol", "PLAINTEXT")));
        }
    }

    /** Kafka's own message often says only what it was doing, and its cause why that failed. */
    static String describe(KafkaOptions options, Throwable failure) {
        var text = new StringBuilder("Kafka at " + options.servers());
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            // The parser of that property quotes what it cannot read, which is often part of a password.
            boolean isJaas = Stream.of(cause.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
            String message =
                    isJaas ? "sasl.jaas.config is malformed; check its quotes and its last ;" : cause.getMessage();
            if (message != null && message.contains("in the JAAS configuration"))
                message = "SASL needs the property sasl.jaas.config";
            if (message != null && text.indexOf(message) < 0) text.append(": ").append(message);
        }
        return text.toString();
    }
}
