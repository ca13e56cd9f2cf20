package dev.sluice.gateway.dialect;

import org.jspecify.annotations.Nullable;

/**
 * An insert, with its data in {@code body} from {@code start} on.
 *
 * @param token the sender's {@code insert_deduplication_token}
 * @param waits whether the answer is to wait until the rows are in ClickHouse
 */
@SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
public record InsertRequest(Shape shape, @Nullable String token, boolean waits, byte[] body, int start) {
    public int length() {
        return body.length - start;
    }

    InsertRequest withData(byte[] data) {
        return new InsertRequest(shape, token, waits, data, 0);
    }
}
