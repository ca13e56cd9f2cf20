package dev.sluice.tables.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes a table's partitions to a Parquet file each, and reads each back to compare it with the table. */
public final class Export {
    private static final Pattern UNSAFE_IN_A_NAME = Pattern.compile("[^A-Za-z0-9_]");

    private static final String WITHIN_PARTITIONS = "do_not_merge_across_partitions_select_final";
    private static final Map<String, Object> SETTINGS = Map.of(
            WITHIN_PARTITIONS,
            0,
            "optimize_move_to_prewhere_if_final",
            0,
            "engine_file_empty_if_not_exists",
            1,
            "s3_ignore_file_doesnt_exist",
            1,
            "engine_file_allow_create_multiple_files",
            0,
            "s3_create_new_file_on_insert",
            0,
            "use_hive_partitioning",
            0,
            "empty_result_for_aggregation_by_empty_set",
            0,
            "async_insert",
            0);

    /**
     * A file that holds the rows of its partition.
     *
     * @param written false if it was there already
     */
    public record File(String partition, String path, long rows, boolean written) {}

    /** The checksum is a sum over the rows, so their order does not matter. */
    private record Digest(long sluiceRows, BigInteger sluiceChecksum) {}

    private final Queries db;
    private final Destination destination;
    private final TableName name;
    private final String columns;
    private final String structure;
    private final String partitionRows;

    /** @throws TableException if the table has no partitions, or columns that Parquet cannot hold */
    public Export(Queries db, TableName name, Destination destination) {
        Table table = new Catalog().describe(db, name);
        String engine = (table.isSharded() ? table.shards().getFirst() : table).engine();
        if (!engine.endsWith("MergeTree"))
            throw new TableException(name + " has no partitions, being a " + engine + " table");
        List<TableColumn> stored = table.columns().stream()
                .filter(column -> column.isStored() && !column.name().equals(Marker.COLUMN))
                .toList();
        for (TableColumn column : stored) {
            if (column.type().startsWith("AggregateFunction("))
                throw new TableException("Parquet cannot hold the states in " + column.name()
                        + "; export the table that they come from");
        }
        this.db = db;
        this.destination = destination;
        this.name = table.name();
        columns = stored.stream().map(column -> Sql.identifier(column.name())).collect(joining(", "));
        structure = stored.stream()
                .map(column -> Sql.identifier(column.name()) + " " + column.type())
                .collect(joining(", "));
        // Without FINAL, the rows of these engines would depend on how far merges have got.
        boolean plain = engine.matches("(Replicated|Shared)?MergeTree");
        // arrayJoin keeps the server from leaving the other partitions out before it has merged them.
        String partition = engine.endsWith("ReplacingMergeTree") && hasMovedRows()
                ? "arrayJoin([_partition_id])"
                : "_partition_id";
        partitionRows = this.name.sql() + (plain ? "" : " FINAL") + " WHERE " + partition + " = {partition:String}";
    }

    /** Whether some row has a later version, or its deletion, in another partition. */
    private boolean hasMovedRows() {
        String count = "SELECT count() FROM " + name.sql() + " FINAL";
        return query(count).one(Long.class)
                < query(count).setting(WITHIN_PARTITIONS, 1).one(Long.class);
    }

    /** The ids of the partitions that have rows, such as {@code 202612}. */
    public List<String> partitions() {
        return Reads.exact(db, "SELECT DISTINCT _partition_id FROM " + name.sql() + " ORDER BY 1")
                .list(String.class);
    }

    /**
     * Makes sure that the partition's file has its rows. One that has them already is left alone.
     *
     * @param overwrite whether to replace a file that holds something else
     * @throws TableException if the file differs from the partition
     */
    public File write(String partition, boolean overwrite) {
        String path = destination.pathOf(safe(name.table()) + "-" + safe(partition) + ".parquet");
        if (!overwrite) {
            Digest found = digestOfEarlierFile(path);
            if (found.sluiceRows > 0) {
                compare(partition, path, found, "it is left as it was; --overwrite replaces it");
                return new File(partition, path, found.sluiceRows, false);
            }
        }
        String insert =
                "INSERT INTO FUNCTION %s SELECT %s FROM %s".formatted(destination.function(), columns, partitionRows);
        destination
                .bind(query(insert), path, structure)
                .param("partition", partition)
                .setting("engine_file_truncate_on_insert", overwrite ? 1 : 0)
                .setting("s3_truncate_on_insert", overwrite ? 1 : 0)
                .execute();
        Digest written = digestOfFile(path);
        compare(
                partition,
                path,
                written,
                "the partition changed meanwhile, or Parquet altered a value; export it again with --overwrite");
        return new File(partition, path, written.sluiceRows, true);
    }

    private void compare(String partition, String path, Digest file, String remedy) {
        Digest table =
                query(digest(partitionRows)).param("partition", partition).one(Digest.class);
        if (table.equals(file)) return;
        String difference = table.sluiceRows == file.sluiceRows
                ? "other values than"
                : "%d rows, not the %d of".formatted(file.sluiceRows, table.sluiceRows);
        throw new TableException(
                "%s has %s partition %s of %s: %s".formatted(path, difference, partition, name, remedy));
    }

    private Digest digestOfEarlierFile(String path) {
        try {
            return digestOfFile(path);
        } catch (ServerException e) {
            throw new ServerException(
                    e.code(),
                    "cannot read " + path + "; if a failed export left it, --overwrite replaces it: " + e.getMessage(),
                    e.queryId());
        }
    }

    private Digest digestOfFile(String path) {
        return destination
                .bind(query(digest(destination.function())), path, structure)
                .one(Digest.class);
    }

    private String digest(String from) {
        return "SELECT count() AS sluice_rows, sum(cityHash64(formatRow('RowBinary', %s))) AS sluice_checksum FROM %s"
                .formatted(columns, from);
    }

    private Query query(String sql) {
        return Reads.exact(db, sql).settings(SETTINGS);
    }

    /** Different names stay different, and none can leave the folder. */
    private static String safe(String part) {
        return UNSAFE_IN_A_NAME
                .matcher(part)
                .replaceAll(unsafe -> unsafe.group().equals("-")
                        ? "-"
                        : "~" + HexFormat.of().formatHex(unsafe.group().getBytes(UTF_8)));
    }
}
