package dev.sluice.pipeline;

import dev.sluice.client.proof.Ending;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranges of a source on their way to the table. Their decoded batch is only a cache: the ranges can be read again. */
final class Shipment {
    final List<Range> ranges;
    /** The batch's first id, under which its dead letters are stored however often it is tried. */
    final long key;
    /** How many the cut passed over. */
    final int tombstones;

    /** Messages that the server refused, and why. */
    final Map<Place, String> refused = new HashMap<>();

    /** The last try that was announced, and so may have written. */
    @Nullable
    Attempt announced;

    /** How that try ended, if this worker saw it. */
    @Nullable
    Ending ending;

    private @Nullable Batch batch;
    private long footprint;
    private final Map<String, Range> byPartition = new HashMap<>();

    Shipment(List<Range> ranges, Batch batch, int tombstones) {
        this.ranges = ranges;
        this.tombstones = tombstones;
        key = Attempt.freshId();
        hold(batch);
    }

    Shipment(List<Range> ranges, Attempt announced) {
        this.ranges = ranges;
        this.announced = announced;
        key = announced.key();
        tombstones = 0;
    }

    /** The shipments that checkpoints announce. Partitions go together only if they announce the very same try. */
    static List<Shipment> pending(List<Checkpoint> checkpoints) {
        Map<Attempt, List<Range>> byAttempt = new LinkedHashMap<>();
        for (Checkpoint checkpoint : checkpoints) {
            if (checkpoint.announcement().isEmpty()) continue;
            Announcement announcement = Announcement.parse(checkpoint.announcement());
            var range = new Range(checkpoint.partition(), checkpoint.offset(), announcement.end());
            byAttempt
                    .computeIfAbsent(announcement.attempt(), attempt -> new ArrayList<>())
                    .add(range);
        }
        return byAttempt.entrySet().stream()
                .flatMap(entry -> shares(entry.getValue(), entry.getKey()))
                .toList();
    }

    /** A single range cannot be split again, so its announcement stops growing. */
    private static Stream<Shipment> shares(List<Range> ranges, Attempt announced) {
        return announced.holders().size() < Attempt.MAX_SHARED_HOLDERS
                ? Stream.of(new Shipment(ranges, announced))
                : ranges.stream().map(range -> new Shipment(List.of(range), announced));
    }

    List<Checkpoint> announcing(Attempt attempt) {
        return ranges.stream()
                .map(range ->
                        new Checkpoint(range.partition(), range.from(), new Announcement(range.to(), attempt).text()))
                .toList();
    }

    List<Checkpoint> acknowledging() {
        return ranges.stream()
                .map(range -> new Checkpoint(range.partition(), range.to(), ""))
                .toList();
    }

    /** Whether these are all the ranges that the try covered, and not a share of them. */
    boolean isWhole(Attempt attempt) {
        return attempt.partitions() == ranges.size();
    }

    /** Whether it was never announced and has nothing to store, as with a run of tombstones. */
    boolean isVoid() {
        return announced == null
                && batch != null
                && batch.rows().size() == 0
                && batch.verdicts().isEmpty();
    }

    boolean contains(Place place) {
        if (byPartition.isEmpty()) ranges.forEach(range -> byPartition.put(range.partition(), range));
        Range range = byPartition.get(place.partition());
        return range != null && range.contains(place.partition(), place.offset());
    }

    @Nullable
    Batch batch() {
        return batch;
    }

    /** What the batch took when it was last held. */
    long footprint() {
        return footprint;
    }

    void hold(Batch decoded) {
        batch = decoded;
        footprint = decoded.account();
    }

    /** Hands the batch over, and keeps only the ranges. */
    Optional<Batch> takeBatch() {
        Optional<Batch> taken = Optional.ofNullable(batch);
        batch = null;
        return taken;
    }

    void dropBatch() {
        takeBatch().ifPresent(Batch::release);
    }
}
