package dev.sluice.pipeline;

import static dev.sluice.pipeline.decode.Rows.nestedGroup;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.pipeline.decode.RowText;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How a batch's rows travel so that the server applies defaults row by row. A native block has no way to leave a value
 * out, so a column that only some rows left out goes with a mask, and the statement repeats its default expression.
 */
final class WireRows {
    /** What {@link #with} relies on. */
    static final Map<String, Object> SETTINGS = Map.ofEntries(
            Map.entry("short_circuit_function_evaluation", "enable"),
            Map.entry("cast_keep_nullable", 0),
            Map.entry("insert_null_as_default", 0),
            // The table has these types already.
            Map.entry("allow_suspicious_low_cardinality_types", 1),
            Map.entry("allow_suspicious_variant_types", 1),
            Map.entry("allow_suspicious_fixed_string_types", 1));

    static final String UNEQUAL_ARRAYS = " of one Nested column differ in length";

    private final List<String> plainNames = new ArrayList<>();
    private final List<Column> plainColumns = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final StringJoiner aliases = new StringJoiner(", ", "WITH ", "");

    private final String ownPrefix;
    private final @Nullable RowText text;

    WireRows(Rows rows) {
        int longest = rows.table().columns().stream()
                .map(TableColumn::name)
                .filter(name -> name.startsWith("_sluice_") && !name.equals(Marker.COLUMN))
                .mapToInt(String::length)
                .max()
                .orElse(0);
        ownPrefix = "_sluice_" + "_".repeat(longest);
        text = rows.text();
        for (TableColumn column : rows.table().columns()) {
            if (column.name().equals(Marker.COLUMN)) continue;
            aliases.add(checked(rows, column, expression(rows, column)) + " AS " + Sql.identifier(column.name()));
        }
        // A block without columns has no rows either.
        if (columns.isEmpty()) send(mask(new BitSet(), rows.size()));
    }

    private String expression(Rows rows, TableColumn column) {
        if (!column.isWritable() || isOmitted(column)) return fallback(rows, column);
        BitSet defaulted = rows.defaulted(column);
        if (column.isComputed() && defaulted.cardinality() == rows.size()) return fallback(rows, column);
        if (defaulted.isEmpty()) return given(rows, column);
        return "if(" + send(mask(defaulted, rows.size())) + ", " + fallback(rows, column) + ", " + given(rows, column)
                + ")";
    }

    private boolean isOmitted(TableColumn column) {
        return text != null && text.omitted().contains(column);
    }

    private String given(Rows rows, TableColumn column) {
        Column values = rows.values(column);
        plainNames.add(column.name());
        plainColumns.add(values);
        return send(values);
    }

    /** The column's value in a row that gives it none. */
    private String fallback(Rows rows, TableColumn column) {
        String value = column.isComputed() ? forAliases(column.expression(), rows.table()) : zero(rows, column);
        return "CAST(" + value + ", " + Sql.string(column.type()) + ")";
    }

    /** An array of a Nested column must be as long as those that the messages give. */
    private String zero(Rows rows, TableColumn column) {
        Column type = rows.block().column(column.name());
        String group = isOmitted(column) ? nestedGroup(column) : "";
        for (TableColumn other : rows.table().columns()) {
            if (!group.isEmpty() && nestedGroup(other).equals(group) && other.isWritable() && !isOmitted(other))
                return "arrayWithConstant(length(%s), %s)"
                        .formatted(Sql.identifier(other.name()), zero(((ArrayColumn) type).elements()));
        }
        return zero(type);
    }

    private static String zero(Column type) {
        return switch (type) {
            case EnumColumn labels -> Collections.min(labels.codes().values()).toString();
            case TupleColumn tuple ->
                tuple.elements().stream().map(WireRows::zero).collect(joining(", ", "tuple(", ")"));
            default -> "defaultValueOfTypeName(" + Sql.string(type.type()) + ")";
        };
    }

    /** An expression of the table's, as it must be written after {@link #with}: {@code n.a} finds an alias only in quotes. */
    static String forAliases(String expression, Table table) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        var rewritten = new StringBuilder();
        int copied = 0;
        for (int first = 0; first < tokens.size(); first++) {
            if (!tokens.get(first).isName()
                    || (first > 0 && tokens.get(first - 1).isSymbol('.'))) continue;
            var path = new StringBuilder(tokens.get(first).text());
            for (int last = first + 2;
                    last < tokens.size() && tokens.get(last - 1).isSymbol('.');
                    last += 2) {
                String name = path.append('.').append(tokens.get(last).text()).toString();
                if (table.columns().stream().noneMatch(column -> column.name().equals(name))) continue;
                rewritten.append(expression, copied, tokens.get(first).start()).append(Sql.identifier(name));
                copied = tokens.get(last).end();
                break;
            }
        }
        return rewritten.append(expression, copied, expression.length()).toString();
    }

    /**
     * Makes a default throw in the rows where it would leave the arrays of a Nested column unequally long. The table's own
     * check names no row, whereas {@link Culprits} can find those in which an expression throws.
     */
    private static String checked(Rows rows, TableColumn column, String expression) {
        String group = nestedGroup(column);
        if (group.isEmpty() || !column.isComputed()) return expression;
        Table table = rows.table();
        List<TableColumn> members = table.columns().stream()
                .filter(other -> nestedGroup(other).equals(group))
                .toList();
        // The others are measured against a member that reads none of them, since aliases must form no circle.
        TableColumn measure = members.stream()
                .filter(member -> Collections.disjoint(table.inputsOf(member.expression(), rows::isComputed), members))
                .min(Comparator.comparing(TableColumn::isComputed))
                .orElse(column);
        if (measure.equals(column)) return expression;
        String reason = "the arrays " + measure.name() + " and " + column.name() + UNEQUAL_ARRAYS;
        return "arraySlice(%1$s, 1 + throwIf(materialize(length(%1$s)) != length(%2$s), %3$s))"
                .formatted(expression, Sql.identifier(measure.name()), Sql.string(reason));
    }

    /** A name that no column of the table has. */
    String ownName(String suffix) {
        return ownPrefix + suffix;
    }

    private String send(Column column) {
        names.add(ownName(Integer.toString(names.size())));
        columns.add(column);
        return names.getLast();
    }

    private static Column mask(BitSet set, int size) {
        var mask = (IntegerColumn) Column.of("UInt8", ZoneOffset.UTC);
        for (int row = 0; row < size; row++) mask.appendLong(set.get(row) ? 1 : 0);
        return mask;
    }

    /** Whether each column is given by all rows or by none, so that a column list is enough. */
    boolean isPlain() {
        return plainColumns.size() == columns.size();
    }

    /** The columns that rows give, under their own names. */
    Block plain() {
        return new Block(plainNames, plainColumns);
    }

    /** The values and the masks, under the names that {@link #with} reads. */
    Block block() {
        return new Block(names, columns);
    }

    /** A clause that gives every column of the table its final value, under its own name. */
    String with() {
        return aliases.toString();
    }
}
