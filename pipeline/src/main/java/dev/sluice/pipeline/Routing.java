package dev.sluice.pipeline;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.client.mapping.Names;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.Attempt.Origin;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.View;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether two tries at the same messages put each row in the same place. Every way to resend depends on that. */
final class Routing {
    private Routing() {}

    /** A hash of all that decides the rows' table partitions, or {@link Origin#VARIES} if the moment does too. */
    static long of(Rows rows, Decoding decoding) {
        Table table = rows.table();
        if (rows.hasExpressions() && !table.partitionKey().isEmpty()) return Origin.VARIES;
        if (table.varies(table.partitionKey(), rows::isComputed)) return Origin.VARIES;
        Set<String> inputs = table.inputsOf(table.partitionKey(), TableColumn::isComputed).stream()
                .map(column -> Names.fold(column.name()))
                .collect(toSet());
        if (inputs.isEmpty()) return Hashes.of(table.partitionKey());
        // A new column with a like name can take an input's field away from it.
        String columns = table.columns().stream()
                .filter(column -> inputs.contains(Names.fold(column.name())))
                .map(Routing::definition)
                .collect(joining("\n"));
        return Hashes.of(table.partitionKey(), columns, table.serverZone().getId(), decoding.fingerprint(table));
    }

    /** Whether all rows of one try share a partition, because the key reads only the server's clock. */
    static boolean isOneMoment(Rows rows) {
        Table table = rows.table();
        return !rows.hasExpressions()
                && table.inputsOf(table.partitionKey(), rows::isComputed).stream()
                        .allMatch(column -> column.readsOnlyTheClock()
                                && (!column.isWritable()
                                        || rows.defaulted(column).cardinality() == rows.size()));
    }

    /** Whether a second copy of a row would replace the first, and could not replace a newer one. */
    static boolean replacesItself(Rows rows) {
        Table table = rows.table();
        String version = table.versionColumn().map(Sql::identifier).orElse("");
        return !version.isEmpty()
                && !rows.hasExpressions()
                && !table.varies(version + ", " + table.sortingKey(), rows::isComputed);
    }

    /** A hash of all that decides the values which views read: the decoding, and the columns of each table that has views. */
    static long viewInput(Table table, Decoding decoding) {
        if (table.views().isEmpty()) return Origin.NO_VIEWS;
        Stream<Table> sources = Stream.concat(
                Stream.of(table), table.allViews().stream().flatMap(view -> Stream.ofNullable(view.target())));
        String columns = sources.filter(source -> !source.views().isEmpty())
                .flatMap(source -> source.columns().stream())
                .map(Routing::definition)
                .collect(joining("\n"));
        return Hashes.of(columns, table.serverZone().getId(), decoding.fingerprint(table));
    }

    private static String definition(TableColumn column) {
        return column.name() + " " + column.type() + " " + column.expression();
    }

    /**
     * Whether a resend gives each view the values that its source kept from the first try, and puts the view's rows in the same
     * partitions. A token is remembered with its partition.
     */
    static boolean isStableInViews(Rows rows) {
        return (!rows.hasExpressions() || rows.table().views().isEmpty())
                && isStableInViews(rows.table(), rows::isComputed);
    }

    private static boolean isStableInViews(Table source, Predicate<TableColumn> computed) {
        for (View view : source.views()) {
            Table target = view.target();
            if (target == null || source.varies(view.query(), computed)) return false;
            if (view.varies()
                    && !(target.partitionKey().isEmpty() && target.views().isEmpty())) return false;
            if (target.varies(target.partitionKey(), TableColumn::isComputed)
                    || !isStableInViews(target, TableColumn::isComputed)) return false;
        }
        return true;
    }
}
