package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Table;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The table that holds the messages which were set aside, each with its bytes, its position and the reason. */
public final class DeadLetters {
    public static final String TABLE = "sluice_dead_letters";

    public static final OwnTables.Definition DEFINITION =
            new OwnTables.Definition(TABLE, """
            at DateTime64(3, 'UTC') DEFAULT now64(),
            pipeline LowCardinality(String),
            `table` LowCardinality(String),
            position String,
            unsure Bool,
            reason String CODEC(ZSTD(1)),
            message String CODEC(ZSTD(1)),
            batch UInt64,
            source LowCardinality(String),
            source_offset UInt64""", "MergeTree", "(batch, source, source_offset)");

    /** The keys of the letters that a replay or a drop has taken. They outlast the letters, for a batch that is not settled. */
    public static final OwnTables.Definition TAKEN = new OwnTables.Definition(
            "sluice_taken_letters",
            "batch UInt64, source LowCardinality(String), source_offset UInt64, job Int64, bytes UInt32",
            "MergeTree",
            "(batch, source, source_offset) SETTINGS fsync_after_insert = 1, fsync_part_directory = 1");

    private static final int UNKNOWN_TABLE = 60;

    private static final List<String> WRITTEN =
            List.of("pipeline", "table", "position", "unsure", "reason", "message", "batch", "source", "source_offset");
    private static final List<String> WRITTEN_TYPES = List.of(
            "LowCardinality(String)",
            "LowCardinality(String)",
            "String",
            "Bool",
            "String",
            "String",
            "UInt64",
            "LowCardinality(String)",
            "UInt64");

    private DeadLetters() {}

    /** The newest dead letters, oldest first, with at most {@code maxMessageBytes} of each message. */
    public static List<DeadLetter> newest(Queries db, int limit, int maxMessageBytes) {
        return newest(db, "1", limit, maxMessageBytes);
    }

    /** The same, of those for which a condition in SQL holds. */
    public static List<DeadLetter> newest(Queries db, String condition, int limit, int maxMessageBytes) {
        if (!OwnTables.exists(db, DEFINITION)) return List.of();
        String sql = "SELECT at, pipeline, position, unsure, reason, left(d.message, {bytes:UInt32}) AS message FROM "
                + TABLE + " AS d WHERE " + condition
                + " ORDER BY at DESC, source DESC, source_offset DESC LIMIT {limit:UInt32}";
        return Reads.exact(db, sql)
                .param("bytes", maxMessageBytes)
                .param("limit", limit)
                .list(DeadLetter.class)
                .reversed();
    }

    /** How many dead letters there are from one source partition. */
    public static long count(Queries db, String partition) {
        OwnTables.catchUp(db, DEFINITION);
        String sql = "SELECT count() FROM " + TABLE + " WHERE source = {source:String} ";
        return Reads.exact(db, sql).param("source", partition).one(Long.class);
    }

    /** The reasons of the dead letters that have these offsets, in whichever source. */
    public static Map<Long, String> reasonsAt(Queries db, Collection<Long> offsets) {
        record Reason(long sourceOffset, String reason) {}
        OwnTables.catchUp(db, DEFINITION);
        String sql = "SELECT source_offset, reason FROM " + TABLE + " WHERE source_offset IN {offsets:Array(UInt64)}";
        return Reads.exact(db, sql).param("offsets", offsets).list(Reason.class).stream()
                .collect(Collectors.toMap(Reason::sourceOffset, Reason::reason, (first, second) -> first));
    }

    /** A pipeline's dead letters, and those of them that may be in its table too. */
    public record Count(String pipeline, long all, long unsure) {}

    public static List<Count> counts(Queries db) {
        if (!OwnTables.exists(db, DEFINITION)) return List.of();
        String sql = "SELECT pipeline, count() AS `all`, countIf(d.unsure) AS unsure FROM " + TABLE
                + " AS d GROUP BY pipeline";
        return Reads.exact(db, sql).list(Count.class);
    }

    /** Where the batch's dead letters were, those that are removed included. */
    static Set<Place> placesOf(Queries db, Supplier<Table> target, long key) {
        // In this order, since a letter is taken before it is removed.
        Set<Place> places = new HashSet<>(placesIn(db, DEFINITION, key));
        // Another replica may have made the table, and this one not yet.
        if (OwnTables.isReplicated(db, DEFINITION)) OwnTables.create(db, target, TAKEN);
        try {
            places.addAll(placesIn(db, TAKEN, key));
        } catch (ServerException e) {
            // Not asked of system.tables, which hides a table that this user may not read.
            if (e.code() != UNKNOWN_TABLE) throw e;
        }
        return places;
    }

    private static List<Place> placesIn(Queries db, OwnTables.Definition table, long key) {
        OwnTables.catchUp(db, table);
        String sql = "SELECT source AS partition, source_offset AS offset FROM " + table.name()
                + " WHERE batch = {key:UInt64}";
        return Reads.exact(db, sql)
                .setting("select_sequential_consistency", 0)
                .param("key", key)
                .list(Place.class);
    }

    static RowStatement insert(String pipeline, TableName table, long key, List<Verdict> verdicts) {
        var block = new Block(
                WRITTEN,
                WRITTEN_TYPES.stream()
                        .map(type -> Column.of(type, ZoneOffset.UTC))
                        .toList());
        String tableName = table.toString();
        for (Verdict verdict : verdicts) {
            Place place = verdict.place();
            // As bytes, since a reason that was cut short may end in half a character, which a String column refuses.
            block.append(
                    pipeline,
                    tableName,
                    verdict.position().getBytes(UTF_8),
                    verdict.unsure(),
                    verdict.reason().getBytes(UTF_8),
                    verdict.message(),
                    key,
                    place.partition(),
                    place.offset());
        }
        return new RowStatement(
                "INSERT INTO " + TABLE + " (" + RowStatement.quoted(WRITTEN) + ") VALUES", block, Map.of());
    }
}
