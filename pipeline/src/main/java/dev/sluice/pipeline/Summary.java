package dev.sluice.pipeline;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.client.sql.TableName;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline has done since it started.
 *
 * @param rows the rows that it delivered
 * @param deadLetters the messages that it set aside, the unsure ones included
 * @param unsure the dead letters that may be in the table too
 * @param tombstones the messages with a key and no value, which it skipped
 * @param unknownFields how often each field without a column was left out
 * @param unverifiedViews the views that may lack or repeat the rows of a batch
 * @param pausedBecause why it is waiting, or null if it is not
 */
public record Summary(
        long rows,
        long batches,
        long deadLetters,
        long unsure,
        long tombstones,
        Map<String, Long> unknownFields,
        Set<TableName> unverifiedViews,
        @Nullable String pausedBecause) {

    Summary plus(Summary other) {
        Map<String, Long> fields = new TreeMap<>(unknownFields);
        other.unknownFields.forEach((field, count) -> Tally.count(fields, field, count));
        return new Summary(
                rows + other.rows,
                batches + other.batches,
                deadLetters + other.deadLetters,
                unsure + other.unsure,
                tombstones + other.tombstones,
                fields,
                Stream.concat(unverifiedViews.stream(), other.unverifiedViews.stream())
                        .collect(toUnmodifiableSet()),
                pausedBecause != null ? pausedBecause : other.pausedBecause);
    }

    Summary withPause(@Nullable String reason) {
        return new Summary(rows, batches, deadLetters, unsure, tombstones, unknownFields, unverifiedViews, reason);
    }
}
