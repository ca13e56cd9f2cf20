package dev.sluice.pipeline.registry;

import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.registry.Schemas.Schema;
import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one pipeline, whether a message without a usable schema is a dead letter or a reason to wait. Garbage must
 * not stop a pipeline, and a registry that lags, or is the wrong one, must not empty a topic into the dead letters.
 */
final class Verdicts {
    static final int MAX_DEAD_LETTERS_PER_SCHEMA = 100;
    private static final int MAX_SUSPECTS = 1000;
    /** A server that does not answer may be the only one to have the schema, so it is awaited this many times longer. */
    private static final int LAGS_FOR_A_SILENT_SERVER = 10;
    /** For this many lags after a schema proved missing, others that are missing are taken for more of the same garbage. */
    private static final int LAGS_OF_A_FLOOD = 10;

    /** A schema that was unusable when last asked for. */
    private static final class Suspect {
        final Instant since;
        /** Where its dead letters were. A message that is read again counts once, and gets the same verdict. */
        final Set<String> positions = new HashSet<>();

        String reason = "";
        /** Until when the registry need not be asked again. */
        Instant settledUntil = Instant.MIN;

        Suspect(Instant since) {
            this.since = since;
        }
    }

    private final Schemas schemas;
    private final Duration lag;
    private final boolean unlimited;
    private final InstantSource clock;
    private final LinkedHashMap<Object, Suspect> suspects = new LinkedHashMap<>(16, 0.75f, true);
    private Instant floodUntil = Instant.MIN;

    Verdicts(Schemas schemas, Duration lag, boolean unlimited, InstantSource clock) {
        this.schemas = schemas;
        this.lag = lag;
        this.unlimited = unlimited;
        this.clock = clock;
    }

    /**
     * The schema with which to read the message.
     *
     * @throws BadMessageException if the message is a dead letter
     * @throws UncheckedIOException if the pipeline must wait
     */
    Schema schemaOf(Message message, Object id) {
        Schema known = schemas.known(id);
        if (known != null) return known;
        refuseIfSettled(message, id);
        Instant asked = clock.instant();
        try {
            Schema schema = schemas.fetch(id);
            acquit(id);
            return schema;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (UnusableSchemaException e) {
            throw judge(message, id, e, asked);
        }
    }

    private synchronized void refuseIfSettled(Message message, Object id) {
        Suspect suspect = suspects.get(id);
        if (suspect != null && clock.instant().isBefore(suspect.settledUntil) && admits(suspect, message))
            throw new BadMessageException(suspect.reason);
    }

    private synchronized void acquit(Object id) {
        suspects.remove(id);
    }

    private synchronized RuntimeException judge(
            Message message, Object id, UnusableSchemaException answer, Instant asked) {
        Suspect suspect = suspects.computeIfAbsent(id, unused -> new Suspect(asked));
        if (suspects.size() > MAX_SUSPECTS) suspects.pollFirstEntry();
        suspect.reason = "the schema " + id + " " + answer.getMessage();
        Duration patience = switch (answer.certainty()) {
            case FINAL -> Duration.ZERO;
            case MISSING_EVERYWHERE -> lag;
            case MISSING_WHERE_ASKED -> lag.multipliedBy(LAGS_FOR_A_SILENT_SERVER);
        };
        // A schema is registered before its messages are written, so in a flood their age stands in for waiting.
        boolean waited = patience.isZero() || !asked.isBefore(suspect.since.plus(patience));
        if (!waited && (asked.isAfter(floodUntil) || isRecent(message.envelope(), asked, patience)))
            return pause(suspect.reason + ", and " + message.position() + " needs it; waiting up to "
                    + patience.toSeconds() + " s in case it is new");
        if (!patience.isZero()) floodUntil = asked.plus(lag.multipliedBy(LAGS_OF_A_FLOOD));
        suspect.settledUntil = asked.plus(lag);
        if (admits(suspect, message)) return new BadMessageException(suspect.reason);
        return pause(suspect.reason + ", and over " + MAX_DEAD_LETTERS_PER_SCHEMA + " messages need it, up to "
                + message.position()
                + "; check that this is the producers' registry, or set skip-unusable-schemas to make"
                + " them all dead letters");
    }

    private static boolean isRecent(@Nullable Envelope envelope, Instant now, Duration span) {
        return envelope != null
                && Duration.between(Instant.ofEpochMilli(envelope.timestamp()), now)
                                .abs()
                                .compareTo(span)
                        < 0;
    }

    private boolean admits(Suspect suspect, Message message) {
        if (unlimited) return true;
        if (suspect.positions.size() < MAX_DEAD_LETTERS_PER_SCHEMA) suspect.positions.add(message.position());
        return suspect.positions.contains(message.position());
    }

    private static UncheckedIOException pause(String reason) {
        return new UncheckedIOException(new IOException(reason));
    }
}
