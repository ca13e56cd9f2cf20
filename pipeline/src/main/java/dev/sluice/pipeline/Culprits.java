package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Constraint;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds all rows that the table refuses, by having the server evaluate its expressions on them in a SELECT. An insert names
 * one row at most, and learning of a thousand by inserting would send the batch a thousand times.
 */
final class Culprits {
    /** Finding one takes some twenty queries. With more than this in a batch, it is the expression that needs mending. */
    private static final int MAX_THROWING_ROWS = 200;

    /** What an insert fails with where the check in {@link WireRows} throws. */
    private static final int UNEQUAL_NESTED_ARRAYS = 190;

    /** The rows that violate a constraint, and for each the index of the first such constraint. */
    private record Violations(List<Integer> rows, List<Integer> constraints) {}

    private final Queries db;
    private final Rows rows;
    private final WireRows wire;
    private final List<Constraint> constraints;
    private final Map<Integer, String> reasons = new HashMap<>();
    private final Set<Integer> thrownCodes = new HashSet<>();
    private int throwingRows;

    private Culprits(Queries db, Rows rows) {
        this.db = db;
        this.rows = rows;
        wire = new WireRows(rows);
        constraints = Constraint.of(db, rows.table().name());
    }

    static Target.Refusals find(Queries db, Rows rows) {
        var culprits = new Culprits(db, rows);
        Block numbered = culprits.numbered();
        // An expression that fails on no rows at all is not any row's fault.
        if (culprits.screen(numbered.slice(0, 0)).isEmpty()) culprits.bisect(numbered, 0);
        return new Target.Refusals(culprits.reasons, culprits.thrownCodes);
    }

    private Block numbered() {
        var numbers = (IntegerColumn) Column.of("UInt32", ZoneOffset.UTC);
        for (int row = 0; row < rows.size(); row++) numbers.appendLong(row);
        return new Block(
                Stream.concat(wire.block().names().stream(), Stream.of(wire.ownName("row")))
                        .toList(),
                Stream.concat(wire.block().columns().stream(), Stream.of(numbers))
                        .toList());
    }

    private void bisect(Block block, int firstRow) {
        ServerException error = screen(block).orElse(null);
        if (error == null) return;
        // The rest of the message quotes the statement.
        String cause = requireNonNull(error.getMessage()).split(": (while executing|In scope)", 2)[0];
        if (throwingRows == MAX_THROWING_ROWS) {
            throw new WaitException(
                    "an expression of the table fails on over " + MAX_THROWING_ROWS + " rows of one batch: " + cause);
        }
        int half = block.rows() / 2;
        if (half == 0) {
            reasons.put(firstRow, "the server cannot compute its row: " + cause);
            throwingRows++;
            thrownCodes.add(error.code());
            if (cause.contains(WireRows.UNEQUAL_ARRAYS)) thrownCodes.add(UNEQUAL_NESTED_ARRAYS);
            return;
        }
        bisect(block.slice(0, half), firstRow);
        bisect(block.slice(half, block.rows()), firstRow + half);
    }

    /** Notes the rows that violate a constraint, or returns what an expression threw for one of the rows. */
    private Optional<ServerException> screen(Block block) {
        try {
            Violations found = Reads.exact(db, statement())
                    .settings(WireRows.SETTINGS)
                    .setting("log_queries", 0)
                    .table("_sluice_rows", block)
                    .one(Violations.class);
            for (int i = 0; i < found.rows.size(); i++) {
                Constraint broken = constraints.get(found.constraints.get(i));
                reasons.put(found.rows.get(i), "violates the constraint " + broken.name() + ": " + broken.expression());
            }
            return Optional.empty();
        } catch (ServerException e) {
            if (!new Ending.Failed(e.code(), "").mayBeOneRowsFault()) throw e;
            return Optional.of(e);
        }
    }

    /** Evaluates all that an insert does before it writes anything: computed columns, constraints and the partition key. */
    private String statement() {
        Table table = rows.table();
        // The hash is only there to be computed.
        var computed = new StringJoiner(", ", "cityHash64(formatRow('RowBinary', ", "))");
        for (TableColumn column : table.columns()) {
            boolean stored = column.isComputed()
                    && !column.kind().equals("ALIAS")
                    && !column.name().equals(Marker.COLUMN);
            if (stored) computed.add(Sql.identifier(column.name()));
        }
        computed.add(RowStatement.partitionOf(table));
        // A NULL fails a constraint too.
        String firstBroken = IntStream.range(0, constraints.size())
                .mapToObj(i -> "NOT ifNull(("
                        + WireRows.forAliases(constraints.get(i).expression(), table) + "), 0), " + i + ", ")
                .collect(joining("", "multiIf(0, 0, ", "-1)"));
        String inner = wire.with()
                + " SELECT %s AS %s, %s AS %s, %s FROM _sluice_rows"
                        .formatted(
                                firstBroken,
                                wire.ownName("broken"),
                                computed,
                                wire.ownName("hash"),
                                wire.ownName("row"));
        return "SELECT groupArrayIf(%1$s, %2$s >= 0) AS rows, groupArrayIf(%2$s, %2$s >= 0) AS constraints, sum(%3$s) FROM (%4$s)"
                .formatted(wire.ownName("row"), wire.ownName("broken"), wire.ownName("hash"), inner);
    }
}
