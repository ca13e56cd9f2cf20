package dev.sluice.tables;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Evidence;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a rollup keeps in its table's comment: lines of a name, a colon and a value. Every pipeline reads it with the
 * description that follows the opening of an insert, so a hold reaches all processes at no cost.
 */
public record RollupNote(List<String> lines) {
    /** The query id of a statement that runs for as long as inserts must wait. */
    public static final String HOLD = "hold";
    /** Changes with every rebuild, after which a batch that is sent again could be counted twice. */
    public static final String REBUILD = "rebuild";

    public static final String CLUSTER = "cluster";
    public static final RollupNote EMPTY = new RollupNote(List.of());

    private static final String HEADING = "Sluice rollup 1";

    /** The note, if the comment is one. */
    public static Optional<RollupNote> parse(String comment) {
        if (!comment.startsWith(HEADING + "\n")) return Optional.empty();
        return Optional.of(new RollupNote(comment.lines().skip(1).toList()));
    }

    public List<String> all(String name) {
        return lines.stream()
                .filter(line -> line.startsWith(name + ": "))
                .map(line -> line.substring(name.length() + 2))
                .toList();
    }

    public Optional<String> one(String name) {
        return all(name).stream().findFirst();
    }

    /** A note in which these are the name's only values. */
    public RollupNote with(String name, List<String> values) {
        return new RollupNote(Stream.concat(
                        lines.stream().filter(line -> !line.startsWith(name + ": ")),
                        values.stream().map(value -> name + ": " + value))
                .toList());
    }

    public RollupNote with(String name, String value) {
        return with(name, List.of(value));
    }

    public RollupNote without(String name) {
        return with(name, List.of());
    }

    public String comment() {
        return lines.stream().collect(joining("\n", HEADING + "\n", ""));
    }

    View.Role role(Queries db) {
        if (lines.isEmpty()) return View.Role.PLAIN;
        return holdsInserts(db) ? View.Role.HELD_ROLLUP : View.Role.ROLLUP;
    }

    /** A hold ends with its holder's connection, whatever the comment still says. */
    private boolean holdsInserts(Queries db) {
        return one(HOLD)
                .filter(id -> one(CLUSTER)
                        .map(name -> new Cluster(name).isRunning(db, id))
                        .orElseGet(() -> new Evidence(db::query).isRunning(id)))
                .isPresent();
    }
}
