package dev.sluice.pipeline.decode;

import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a message names its schema in the Confluent wire format: by a 0 and a four-byte id, or a 1 and a sixteen-byte GUID,
 * either in a header or before its own bytes.
 *
 * @param id an Integer or a UUID
 * @param length how many of the message's bytes that takes
 */
public record SchemaFrame(Object id, int length) {
    private static final String HEADER = "__value_schema_id";
    private static final int ID_LENGTH = 5;
    private static final int GUID_LENGTH = 17;

    /**
     * The message's frame, or null if it has none. The header wins, since the bytes after it can begin with anything.
     *
     * @throws BadMessageException if the header is there, but names no schema
     */
    public static @Nullable SchemaFrame of(Message message) {
        byte[] header = header(message.envelope());
        Object id =
                header == null ? id(message.array(), message.start(), message.length()) : id(header, 0, header.length);
        if (id != null) return new SchemaFrame(id, header != null ? 0 : id instanceof UUID ? GUID_LENGTH : ID_LENGTH);
        if (header == null) return null;
        throw new BadMessageException("the header " + HEADER + " holds neither a schema's id nor its GUID");
    }

    private static byte @Nullable [] header(@Nullable Envelope envelope) {
        if (envelope == null) return null;
        List<Envelope.Header> headers = envelope.headers();
        for (int i = headers.size() - 1; i >= 0; i--) {
            if (headers.get(i).name().equals(HEADER)) return headers.get(i).value();
        }
        return null;
    }

    private static @Nullable Object id(byte[] bytes, int start, int length) {
        if (length >= ID_LENGTH && bytes[start] == 0)
            return Integer.reverseBytes(LittleEndian.getInt(bytes, start + 1));
        if (length < GUID_LENGTH || bytes[start] != 1) return null;
        return new UUID(
                Long.reverseBytes(LittleEndian.getLong(bytes, start + 1)),
                Long.reverseBytes(LittleEndian.getLong(bytes, start + 9)));
    }
}
