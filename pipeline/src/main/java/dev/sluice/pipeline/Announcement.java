package dev.sluice.pipeline;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.Attempt.Kind;
import dev.sluice.pipeline.Attempt.Origin;
import dev.sluice.pipeline.source.RefusedException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a source partition's checkpoint says while a batch is under way. Sources store its text, so every later release
 * must read this format: fields between spaces, lists between commas, numbers in base 36, and "-" for nothing.
 *
 * @param end the offset after the batch's last message in this partition
 */
record Announcement(long end, Attempt attempt) {
    private static final String VERSION = "sluice1";
    private static final String NOTHING = "-";
    private static final int RADIX = 36;

    String text() {
        Origin origin = attempt.origin();
        Windows windows = attempt.windows();
        return String.join(
                " ",
                VERSION,
                attempt.kind().name(),
                attempt.token(),
                attempt.queryId(),
                numbers(List.of(
                        end, attempt.key(), attempt.marker(), (long) attempt.partitions(), (long) attempt.rows())),
                numbers(attempt.holders()),
                numbers(List.of(
                        origin.server(),
                        origin.table(),
                        origin.marked() ? 1L : 0L,
                        origin.routing(),
                        origin.viewInput())),
                numbers(windows == null ? List.of() : windows.toNumbers()));
    }

    static Announcement parse(String text) {
        String[] fields = text.split(" ", -1);
        try {
            if (!fields[0].equals(VERSION)) throw new IllegalArgumentException("it may come from a newer Sluice");
            List<Long> batch = numbers(fields[4]);
            List<Long> origin = numbers(fields[6]);
            List<Long> windows = numbers(fields[7]);
            var attempt = new Attempt(
                    Kind.valueOf(fields[1]),
                    batch.get(1),
                    batch.get(2),
                    numbers(fields[5]),
                    fields[2],
                    fields[3],
                    Math.toIntExact(batch.get(3)),
                    Math.toIntExact(batch.get(4)),
                    new Origin(origin.get(0), origin.get(1), origin.get(2) != 0, origin.get(3), origin.get(4)),
                    windows.isEmpty() ? null : Windows.fromNumbers(windows));
            return new Announcement(batch.get(0), attempt);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            throw new RefusedException("cannot read the announcement " + Sql.string(text) + ": " + e.getMessage(), e);
        }
    }

    private static String numbers(List<Long> numbers) {
        return numbers.isEmpty()
                ? NOTHING
                : numbers.stream()
                        .map(number -> Long.toUnsignedString(number, RADIX))
                        .collect(joining(","));
    }

    private static List<Long> numbers(String field) {
        return field.equals(NOTHING)
                ? List.of()
                : Stream.of(field.split(",", -1))
                        .map(number -> Long.parseUnsignedLong(number, RADIX))
                        .toList();
    }
}
