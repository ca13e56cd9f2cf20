package dev.sluice.kafka;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;

/** Turns the failures of Kafka's clients into those that a pipeline knows. */
final class Failures {
    private Failures() {}

    /** What Kafka throws is a pause. Anything else is thrown as it is. */
    static IOException translate(KafkaOptions options, Exception failure) {
        Throwable cause = failure instanceof ExecutionException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof RuntimeException own && !(cause instanceof KafkaException)) throw own;
        return new IOException(Health.describe(options, cause), cause);
    }

    static IOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted while waiting for Kafka");
    }
}
