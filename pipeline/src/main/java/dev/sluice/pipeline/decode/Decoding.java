package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.source.Message;
import dev.sluice.tables.Table;
import java.util.Map;
import java.util.TreeMap;

/** A way to turn messages into rows. It must give the same rows whenever it sees the same message. */
public interface Decoding {
    /** Turns each message into any number of rows. It belongs to one thread at a time. */
    interface Decoder {
        /**
         * Appends the message's rows.
         *
         * @throws BadMessageException if it cannot be stored exactly; the caller then undoes what was appended
         * @throws java.io.UncheckedIOException if something that it needs cannot be reached; the pipeline pauses, and asks again
         */
        void decode(Message message);

        /** How often each field without a column was seen since the last call. */
        default Map<String, Long> takeUnknownFields() {
            return Map.of();
        }
    }

    /** Decodes JSON objects. {@code rules} is by column, and needed only where the defaults do not fit. */
    static Decoding json(Map<String, ColumnRule> rules, boolean rejectUnknownFields) {
        return new JsonDecoding(new TreeMap<>(rules), rejectUnknownFields);
    }

    /**
     * Decodes with the application's function. Components fill the columns of their names, ignoring case and underscores.
     * A message for which the function throws is a dead letter.
     */
    static <T extends Record> Decoding records(Class<T> type, RecordMapper<T> mapper) {
        return new RecordDecoding<>(type, mapper);
    }

    /**
     * A decoder that appends to {@code rows}.
     *
     * @throws dev.sluice.pipeline.source.RefusedException if this decoding does not fit their table
     */
    Decoder into(Rows rows);

    /** Text that changes with any option that could give a message other rows. */
    String fingerprint();

    /** The same for one table. A decoding that goes by position also depends on the order of the table's columns. */
    default String fingerprint(Table table) {
        return fingerprint();
    }
}
