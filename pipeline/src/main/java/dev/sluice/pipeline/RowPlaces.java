package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.wire.Buffers;
import dev.sluice.pipeline.source.Message;
import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which message each row of a batch came from, so that a row the server refuses leads back to it. */
final class RowPlaces {
    /** The partition of the rows from each key on. */
    private final TreeMap<Integer, String> partitions = new TreeMap<>();

    private @Nullable String lastPartition;
    private long[] offsets = new long[0];

    void assign(int fromRow, int toRow, Message message) {
        if (!message.partition().equals(lastPartition)) {
            lastPartition = message.partition();
            partitions.put(fromRow, lastPartition);
        }
        if (toRow > offsets.length) offsets = Arrays.copyOf(offsets, Buffers.grown(offsets.length, toRow));
        // Setting up a loop costs several times the one store that most messages need.
        if (toRow == fromRow + 1) offsets[fromRow] = message.offset();
        else Arrays.fill(offsets, fromRow, toRow, message.offset());
    }

    Place get(int row) {
        return new Place(requireNonNull(partitions.floorEntry(row)).getValue(), offsets[row]);
    }

    long footprint() {
        return 8L * offsets.length + 64L * partitions.size();
    }

    void clear() {
        partitions.clear();
        lastPartition = null;
    }
}
