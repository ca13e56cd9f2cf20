package dev.sluice.pipeline.registry;

import dev.sluice.pipeline.avro.AvroPlan;
import dev.sluice.pipeline.avro.AvroReader;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.RowDecoder;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.decode.SchemaFrame;
import dev.sluice.pipeline.json.MalformedJsonException;
import dev.sluice.pipeline.json.Tape;
import dev.sluice.pipeline.source.Message;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads each message by the schema that it names, or as plain JSON if it names none. */
record RegistryDecoding(Map<String, ColumnRule> rules, boolean rejectUnknownFields, Verdicts verdicts)
        implements Decoding {
    @Override
    public Decoder into(Rows rows) {
        return new FrameDecoder(new RowDecoder(rows, rules, rejectUnknownFields), verdicts);
    }

    /** Where the registry is, and how it is reached, change no row. */
    @Override
    public String fingerprint() {
        return "schema registry\n" + Decoding.json(rules, rejectUnknownFields).fingerprint();
    }

    private static final class FrameDecoder implements Decoder {
        private final RowDecoder rows;
        private final Verdicts verdicts;
        private final AvroReader avro = new AvroReader();
        /** Neighbours mostly share their schema, and then need no lock. */
        private @Nullable Object lastId;

        private @Nullable AvroPlan lastPlan;

        FrameDecoder(RowDecoder rows, Verdicts verdicts) {
            this.rows = rows;
            this.verdicts = verdicts;
        }

        @Override
        public void decode(Message message) {
            SchemaFrame frame = SchemaFrame.of(message);
            if (frame == null) {
                decodeUnframed(message);
                return;
            }
            if (!frame.id().equals(lastId)) {
                lastPlan = verdicts.schemaOf(message, frame.id()).avro();
                lastId = frame.id();
            }
            if (lastPlan == null) rows.decodeJson(message, frame.length());
            else rows.decodeTape(message, read(lastPlan, message, frame.length()));
        }

        private Tape read(AvroPlan plan, Message message, int skipped) {
            try {
                return avro.read(plan, message.array(), message.start() + skipped, message.length() - skipped);
            } catch (IllegalArgumentException e) {
                throw new BadMessageException("not valid Avro of the schema " + lastId + ": " + e.getMessage());
            }
        }

        private void decodeUnframed(Message message) {
            try {
                rows.decodeJson(message, 0);
            } catch (BadMessageException e) {
                if (!(e.getCause() instanceof MalformedJsonException)) throw e;
                throw new BadMessageException("not in the Confluent wire format, and " + e.getMessage());
            }
        }

        @Override
        public Map<String, Long> takeUnknownFields() {
            return rows.takeUnknownFields();
        }
    }
}
