package dev.sluice.bench;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.IntegerColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Bets as Apache Avro writes them. */
final class AvroBets {
    static final String SCHEMA = """
            {"type": "record", "name": "Bet", "fields": [
              {"name": "bet_id", "type": "long"},
              {"name": "player_id", "type": "int"},
              {"name": "game", "type": "string"},
              {"name": "status", "type": "string"},
              {"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 18, "scale": 2}},
              {"name": "currency", "type": "string"},
              {"name": "note", "type": "string"},
              {"name": "created_at", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}""";

    private AvroBets() {}

    /** Encodes one row of the bets table. */
    static byte[] encode(Block bets, int row) throws IOException {
        var bytes = new ByteArrayOutputStream();
        Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        for (Column column : bets.columns()) {
            switch (column) {
                case DecimalColumn cents ->
                    out.writeBytes(BigInteger.valueOf(cents.getLong(row)).toByteArray());
                case IntegerColumn numbers -> out.writeLong(numbers.getLong(row));
                default -> out.writeString(String.valueOf(column.get(row)));
            }
        }
        return bytes.toByteArray();
    }
}
