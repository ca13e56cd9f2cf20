package dev.sluice.client;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * The work that the server has reported for a statement. Bytes are counted before compression. For an insert
 * of blocks the server reports nothing, so what is written, and the time, are as the client counted them.
 *
 * @param readRows the rows read from tables, which is not the number returned
 * @param readBytes the bytes of those rows
 * @param writtenRows the rows written
 * @param writtenBytes the bytes of those rows
 * @param totalRowsToRead the server's estimate of what {@code readRows} will reach; 0 if it has none
 * @param rowsBeforeLimit at least how many rows there would be without {@code LIMIT}; empty if none was applied
 * @param elapsed the time on the server
 */
public record Summary(
        long readRows,
        long readBytes,
        long writtenRows,
        long writtenBytes,
        long totalRowsToRead,
        OptionalLong rowsBeforeLimit,
        Duration elapsed) {
    /** The summary of no work. */
    public static final Summary NONE = new Summary(0, 0, 0, 0, 0, OptionalLong.empty(), Duration.ZERO);

    Summary plus(Summary more) {
        return new Summary(
                readRows + more.readRows,
                readBytes + more.readBytes,
                writtenRows + more.writtenRows,
                writtenBytes + more.writtenBytes,
                totalRowsToRead + more.totalRowsToRead,
                more.rowsBeforeLimit.isPresent() ? more.rowsBeforeLimit : rowsBeforeLimit,
                elapsed.plus(more.elapsed));
    }
}
