package dev.sluice.pipeline;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Reads;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds all rows that the table refuses, by having the server evaluate its expressions on them in a SELECT. An insert names
 * one row at most, and learning of a thousand by inserting would send the batch a thousand times.
 */
final class Culprits {
    private static final Pattern VIOLATION = Pattern.compile(
            "Constraint (`.+?`) for table (.+?)(?: \\([0-9a-f-]{36}\\))? is violated at row \\d+\\. Expression: (\\(.*?\\))\\. Column values",
            Pattern.DOTALL);
    /** Finding one takes some twenty queries. With more than this in a batch, it is the expression that needs mending. */
    private static final int MAX_THROWING_ROWS = 200;

    private static final String ROW = "_sluice_row";

    private final Queries db;
    private final Rows rows;
    private final Ending.Failed failure;
    private final WireRows wire;
    private final Map<Integer, String> found = new HashMap<>();

    Culprits(Queries db, Rows rows, Ending.Failed failure) {
        this.db = db;
        this.rows = rows;
        this.failure = failure;
        wire = new WireRows(rows);
    }

    Map<Integer, String> find() {
        if (rows.size() == 0) return found;
        if (failure.code() == Ending.Failed.VIOLATED_CONSTRAINT) findViolations();
        else findThrowing();
        return found;
    }

    private void findViolations() {
        Matcher violation = VIOLATION.matcher(failure.message());
        if (!violation.find()
                || !TableName.parse(violation.group(2)).equals(rows.table().name())) return;
        String reason = "violates the constraint " + violation.group(1) + " " + violation.group(3);
        var numbers = (IntegerColumn) Column.of("UInt32", ZoneOffset.UTC);
        for (int row = 0; row < rows.size(); row++) numbers.appendLong(row);
        var numbered = new Block(
                Stream.concat(wire.block().names().stream(), Stream.of(ROW)).toList(),
                Stream.concat(wire.block().columns().stream(), Stream.of(numbers))
                        .toList());
        select(ROW, "NOT ifNull(" + WireRows.forAliases(violation.group(3), rows.table()) + ", 0)", numbered)
                .list(Integer.class)
                .forEach(row -> found.put(row, reason));
    }

    private void findThrowing() {
        List<String> computed = rows.table().columns().stream()
                .filter(column -> column.isComputed()
                        && !column.kind().equals("ALIAS")
                        && !column.name().equals(Marker.COLUMN))
                .map(TableColumn::name)
                .toList();
        if (computed.isEmpty()) return;
        // An expression that fails on no rows at all is not any row's fault.
        String output = "sum(byteSize(" + RowStatement.quoted(computed) + "))";
        if (error(output, wire.block().slice(0, 0)).isEmpty()) bisect(output, wire.block(), 0);
    }

    private void bisect(String output, Block block, int firstRow) {
        Optional<String> error = error(output, block);
        if (error.isEmpty()) return;
        int half = block.rows() / 2;
        if (found.size() == MAX_THROWING_ROWS) {
            throw new WaitException("a column's expression fails on over " + MAX_THROWING_ROWS + " rows of one batch: "
                    + failure.message());
        }
        if (half == 0) {
            // The rest of the message quotes the statement.
            found.put(
                    firstRow,
                    "the server cannot compute its row: " + error.get().split(": while executing", 2)[0]);
            return;
        }
        bisect(output, block.slice(0, half), firstRow);
        bisect(output, block.slice(half, block.rows()), firstRow + half);
    }

    private Optional<String> error(String output, Block block) {
        try {
            select(output, "1", block).execute();
            return Optional.empty();
        } catch (ServerException e) {

            if (!new Ending.Failed(e.code(), "").mayBeOneRowsFault()) throw e;

            return Optional.ofNullable(e.getMessage());
        }
    }

    private Query select(String output, String condition, Block block) {
        return Reads.exact(db, wire.with() + " SELECT " + output + " FROM _sluice_rows WHERE " + condition)
                .settings(WireRows.SETTINGS)
                .setting("log_queries", 0)
                .table("_sluice_rows", block);
    }
}
