package dev.sluice.pipeline;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Where the deduplication windows of a table and of its views' targets stood. No query lists a window, but every part
 * takes a block number, so the growth of a table's counter bounds how far a token has been pushed back. Dropped parts take
 * their numbers out of sight, and only the server's count of all the parts that it wrote still shows them.
 *
 * @param startedBefore a time, in the server's milliseconds, that no later start of the server can seem to precede
 * @param written the server's count of parts, from which on they may be ahead of the token; a stored announcement may lack it
 */
record Windows(long startedBefore, List<Mark> marks, OptionalLong written) {
    /** More than this would outgrow the room that a source has for an announcement. */
    static final int MAX_MARKS = 16;

    private static final long UPTIME_ERROR_MILLIS = 1500;

    /**
     * One way from the insert to a table.
     *
     * @param table a hash of the table and its window's size
     * @param path a hash of the views that lead to it, which are part of what the server remembers
     */
    record Mark(long table, long path, long counter) {}

    /**
     * The server's state at one moment.
     *
     * @param startedBy the latest time at which the server can have started; its uptime is in whole seconds
     * @param counters the highest block number of each table
     * @param written how many parts the server has written since its start, to any table
     */
    record Reading(long nowMillis, long startedBy, Map<TableName, Long> counters, long written) {}

    private record Way(Table table, long path) {
        Mark mark(Reading reading) {
            return new Mark(
                    Hashes.of(table.name().sql(), table.identity(), Long.toString(table.window())),
                    path,
                    reading.counters.getOrDefault(table.name(), 0L));
        }
    }

    /** The tables whose counters a reading needs; empty if a resend would be stored twice in any of them. */
    static List<TableName> tablesOf(Table table) {
        return ways(table).stream().map(way -> way.table.name()).distinct().toList();
    }

    static Windows of(Table table, Reading reading) {
        long startedBefore = Math.min(reading.nowMillis, reading.startedBy + UPTIME_ERROR_MILLIS);
        return new Windows(
                startedBefore,
                ways(table).stream().map(way -> way.mark(reading)).toList(),
                OptionalLong.of(reading.written));
    }

    /** The same counters, for the views as they are now. Only for a reading that {@link #allowResend} accepts. */
    Windows following(Table table, Reading reading) {
        List<Mark> current = new ArrayList<>();
        long ahead = 0;
        for (Mark now : of(table, reading).marks) {
            long counter = earlier(now).orElseThrow().counter;
            current.add(new Mark(now.table, now.path, counter));
            ahead = Math.max(ahead, now.counter - counter);
        }
        // A dropped part leaves the window too, so the count starts anew and a long pause does no harm.
        return new Windows(startedBefore, current, OptionalLong.of(reading.written - ahead));
    }

    /** Whether every window would drop what it has seen of the token, with half of it to spare for the time a resend takes. */
    boolean allowResend(Table table, Reading reading) {
        long writtenSince = reading.written - written.orElse(reading.written);
        return hold(table, reading, 2) && ways(table).stream().allMatch(way -> writtenSince <= way.table.window());
    }

    /** Whether no window has forgotten the token. If a resend got through, its own part shows how far the counter is. */
    boolean stillHold(Table table, Reading reading) {
        return hold(table, reading, 1);
    }

    private boolean hold(Table table, Reading reading, int margin) {
        List<Way> ways = ways(table);
        if (ways.isEmpty() || reading.startedBy >= startedBefore) return false;
        for (Way way : ways) {
            Mark now = way.mark(reading);
            Mark then = earlier(now).orElse(null);
            if (then == null) return false;
            long growth = now.counter - then.counter;
            if (growth < 0 || growth * margin > way.table.window()) return false;
            // A view that was mended has a new identity, which is harmless only if its target has taken nothing since.
            if (now.path != then.path && growth > 0) return false;
        }
        return true;
    }

    private Optional<Mark> earlier(Mark now) {
        return marks.stream()
                .filter(mark -> mark.table == now.table)
                .max(Comparator.comparing(mark -> mark.path == now.path));
    }

    private static List<Way> ways(Table table) {
        List<Way> ways = new ArrayList<>();
        return collect(table, 0, ways) && ways.size() <= MAX_MARKS ? ways : List.of();
    }

    private static boolean collect(Table table, long path, List<Way> ways) {
        if (!table.storesNothing()) {
            if (table.window() == 0) return false;
            ways.add(new Way(table, path));
        }
        for (View view : table.views()) {
            long further = Hashes.of(Long.toString(path), view.name().sql(), view.revision(), view.query());
            if (view.target() == null || !collect(view.target(), further, ways)) return false;
        }
        return true;
    }

    List<Long> toNumbers() {
        List<Long> numbers = new ArrayList<>(List.of(startedBefore));
        marks.forEach(mark -> numbers.addAll(List.of(mark.table, mark.path, mark.counter)));
        written.ifPresent(numbers::add);
        return numbers;
    }

    static Windows fromNumbers(List<Long> numbers) {
        List<Mark> marks = new ArrayList<>();
        for (int i = 1; i + 2 < numbers.size(); i += 3)
            marks.add(new Mark(numbers.get(i), numbers.get(i + 1), numbers.get(i + 2)));
        return new Windows(
                numbers.getFirst(),
                marks,
                numbers.size() % 3 == 2 ? OptionalLong.of(numbers.getLast()) : OptionalLong.empty());
    }
}
