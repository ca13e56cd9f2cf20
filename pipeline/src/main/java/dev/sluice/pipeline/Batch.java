package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.tables.Table;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Messages, decoded for one description of a table: rows for those that fit it, and verdicts for the rest. */
final class Batch {
    private final Rows rows;
    private final Decoding.Decoder decoder;
    private final MemoryBudget.Lease lease;
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Set<Place> skipped = new HashSet<>();
    private final RowPlaces places = new RowPlaces();
    private final Map<String, Long> unknownFields = new HashMap<>();
    private long verdictBytes;
    private boolean setAside;

    Batch(Table table, Decoding decoding, MemoryBudget.Lease lease) {
        rows = new Rows(table);
        decoder = decoding.into(rows);
        this.lease = lease;
    }

    /** @throws UncheckedIOException if the message cannot be decoded for now; the batch is then as it was */
    void add(Message message) {
        if (message.length() > Message.MAX_BYTES) {
            boolean cut = message.length() >= Message.MAX_KEPT_BYTES;
            reject(message, "the message is over 16 MiB" + (cut ? "; only its first 32 MiB are kept here" : ""));
            return;
        }
        String refusal = message.refusal();
        if (refusal != null) {
            reject(message, refusal);
            return;
        }
        int before = rows.size();
        try {
            decoder.decode(message);
            places.assign(before, rows.size(), message);
        } catch (BadMessageException e) {
            rows.truncate(before);
            reject(message, requireNonNull(e.getMessage()));
        } catch (UncheckedIOException e) {
            rows.truncate(before);
            throw e;
        }
    }

    void reject(Message message, String reason) {
        verdicts.add(Verdict.rejected(message, reason));
        verdictBytes += verdicts.getLast().footprint();
    }

    /** Leaves out a message whose verdict is stored already. */
    void skip(Place place) {
        skipped.add(place);
    }

    /** Notes that good messages were rejected too, so that this batch serves no other kind of try. */
    void markSetAside() {
        setAside = true;
    }

    boolean isSetAside() {
        return setAside;
    }

    /** The messages that have no rows here. */
    Set<Place> withoutRows() {
        Set<Place> all = new HashSet<>(skipped);
        verdicts.forEach(verdict -> all.add(verdict.place()));
        return all;
    }

    Table table() {
        return rows.table();
    }

    Rows rows() {
        return rows;
    }

    List<Verdict> verdicts() {
        return verdicts;
    }

    Place placeOf(int row) {
        return places.get(row);
    }

    Map<String, Long> unknownFields() {
        decoder.takeUnknownFields().forEach((field, count) -> unknownFields.merge(field, count, Long::sum));
        return Map.copyOf(unknownFields);
    }

    /** About how many bytes sending it takes. */
    long byteSize() {
        return rows.byteSize() + verdictBytes;
    }

    /** Tells the budget what the batch takes, and returns that. Dead letters are copied once more when they are sent. */
    long account() {
        long bytes = rows.footprint() + places.footprint() + 2 * verdictBytes;
        lease.resize(bytes);
        return bytes;
    }

    /** Empties the batch, and keeps its buffers. */
    void clear() {
        rows.truncate(0);
        places.clear();
        verdicts.clear();
        skipped.clear();
        decoder.takeUnknownFields();
        unknownFields.clear();
        verdictBytes = 0;
        setAside = false;
        account();
    }

    /** Gives the batch's memory back. It must not be used afterwards. */
    void release() {
        lease.resize(0);
    }
}
