package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The batches that pipelines have reported a rollup's view for: it may lack their rows, or repeat them. */
record Unverified(StoredRollup stored, TableName table, List<Report> reports) {
    private static final int REPORTS_AT_ONCE = 2000;
    /** How far a pipeline's clock, which its batches are numbered by, may be ahead of the server's. */
    private static final int CLOCK_ERROR_SECONDS = 600;

    /** A batch is reported anew after each try that fails. */
    record Report(long marker, long millis, long began) {}

    static Unverified of(StoredRollup stored) {
        Site site = stored.site();
        TableName table = site.qualified(new TableName("", View.UNVERIFIED_TABLE));
        if (site.find(table).isEmpty()) return new Unverified(stored, table, List.of());
        List<Report> reports = site.read("""
                SELECT marker, toUnixTimestamp64Milli(at) AS millis, least(toInt64(bitShiftRight(batch, %d)), toInt64(toDateTime(at))) AS began
                FROM %s WHERE view = {view:String} ORDER BY at""".formatted(Marker.RANDOM_BITS, table.sql()))
                .param("view", stored.declaration().feed().toString())
                .list(Report.class);
        return new Unverified(stored, table, reports);
    }

    List<Long> markers(Table source) {
        if (!source.hasMarker()) return List.of();
        return reports.stream().map(Report::marker).distinct().toList();
    }

    /** Where the source has rows of these batches, and where the rollup may have some that the source lacks. */
    Set<String> partitions(Table source) {
        Set<String> partitions = new TreeSet<>();
        if (reports.isEmpty()) return partitions;
        long since = reports.stream().mapToLong(Report::began).min().orElseThrow() - CLOCK_ERROR_SECONDS;
        for (Extent extent : stored.extents()) {
            if (extent.modified() >= since) partitions.add(extent.value());
        }
        if (source.hasMarker()) {
            partitions.addAll(stored.read("SELECT DISTINCT _partition_id FROM %s WHERE %s IN {markers:Array(UInt64)}"
                            .formatted(stored.site().rowsOf(source.name()), Marker.COLUMN))
                    .param("markers", markers(source))
                    .list(String.class));
        } else {
            for (Extent extent : stored.site().extents(source.name())) {
                if (extent.modified() >= since) partitions.add(extent.id());
            }
        }
        return partitions;
    }

    /** Removes these reports, in the background, and none that came later. */
    void strikeOff() {
        for (int from = 0; from < reports.size(); from += REPORTS_AT_ONCE) {
            String these = reports.subList(from, Math.min(reports.size(), from + REPORTS_AT_ONCE)).stream()
                    .map(report -> "(" + report.marker + ", " + report.millis + ")")
                    .collect(Collectors.joining(", "));
            stored.site()
                    .changes()
                    .run(
                            "ALTER TABLE %s DELETE WHERE view = %s AND (marker, toUnixTimestamp64Milli(at)) IN (%s)"
                                    .formatted(
                                            table.sql(),
                                            Sql.string(
                                                    stored.declaration().feed().toString()),
                                            these),
                            Map.of("mutations_sync", 0, "alter_sync", 0));
        }
    }
}
