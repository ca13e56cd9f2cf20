package dev.sluice.bench;

import dev.sluice.app.demo.Bets;
import dev.sluice.pipeline.registry.MockRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** The bets of the JSON workload, as Avro in the registry's wire format. */
public final class AvroBets implements Supplier<byte[]> {
    private static final String SCHEMA = """
            {"type": "record", "name": "Bet", "fields": [
              {"name": "bet_id", "type": "long"}, {"name": "player_id", "type": "int"},
              {"name": "game", "type": "string"}, {"name": "status", "type": "string"},
              {"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 18, "scale": 2}},
              {"name": "currency", "type": "string"}, {"name": "note", "type": "string"},
              {"name": "created_at", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}""";

    private final Bets bets = new Bets(Duration.ofMillis(1));
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    private final int schemaId;

    public AvroBets(MockRegistry registry) {
        schemaId = registry.register("AVRO", SCHEMA);
    }

    @Override
    public byte[] get() {
        Bets.Bet bet = bets.next();
        bytes.reset();
        try {
            out.writeLong(bet.id());
            out.writeInt(bet.player());
            out.writeString(bet.game());
            out.writeString(bet.status());
            out.writeBytes(bet.amount().unscaledValue().toByteArray());
            out.writeString(bet.currency());
            out.writeString(bet.note());
            out.writeLong(bet.createdAt().toInstant(ZoneOffset.UTC).toEpochMilli());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return MockRegistry.frame(schemaId, bytes.toByteArray());
    }
}
