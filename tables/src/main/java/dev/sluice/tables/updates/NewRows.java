package dev.sluice.tables.updates;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.Sql;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a row's next version is made from its latest one. */
final class NewRows {
    private final Table table;
    private final Versions versions;
    private final Set<TableColumn> keys;
    /** The expression for each column that changes, and the constants among them by their parameters' names. */
    private final Map<TableColumn, String> changed = new LinkedHashMap<>();

    private final Map<String, Constant> constants = new LinkedHashMap<>();
    private final Map<TableColumn, Computed> computed = new LinkedHashMap<>();

    /** A value, and the text that the server gets for it. */
    record Constant(@Nullable Object value, String text) {}

    NewRows(Table table) {
        this.table = table;
        if (!table.placement().obstacle().isEmpty())
            throw new TableException(
                    table.name() + " cannot be updated: " + table.placement().obstacle());
        Table stored = table.isSharded() ? table.shards().getFirst() : table;
        versions = new Versions(column(stored.versionColumn()
                .orElseThrow(
                        () -> new TableException("%s has no versions: its engine is %s, not ReplacingMergeTree(version)"
                                .formatted(table.name(), stored.engine())))));
        keys = table.inputsOf(stored.sortingKey() + ", " + table.partitionKey(), NewRows::isDerived);
        if (keys.contains(versions.column()))
            throw new TableException("the keys of %s read its version, %s, so a new version would not replace the old"
                    .formatted(table.name(), versions.column().name()));
        for (Table shard : table.shards()) {
            for (TableColumn column : shard.columns()) {
                if (column.isStored()
                        && table.columns().stream().noneMatch(own -> own.name().equals(column.name())))
                    throw new TableException("%s lacks its shards' column %s, whose values an update would lose"
                            .formatted(table.name(), column.name()));
            }
        }
    }

    Table table() {
        return table;
    }

    Versions versions() {
        return versions;
    }

    Map<String, Constant> constants() {
        return constants;
    }

    TableColumn column(String name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(table.name() + " has no column " + name));
    }

    void set(String name, @Nullable Object value) {
        bind(changeable(name), value);
    }

    void compute(String name, String expression) {
        TableColumn column = changeable(name);
        var value = new Computed(column, VersionedTable.bracketed(expression));
        constants.remove(parameter(column));
        computed.put(column, value);
        changed.put(column, value.expression());
    }

    /** Must precede {@link #insertSelect}. The function returns the SQL for a value that its column can hold. */
    void checkComputed(Function<Computed, String> check) {
        computed.forEach((column, value) -> changed.put(column, check.apply(value)));
    }

    void setVersion(long version) {
        bind(versions.column(), versions.value(version));
    }

    boolean changesNothing() {
        return changed.keySet().stream().allMatch(versions.column()::equals);
    }

    /** The condition that a row's version is below the new one. */
    String isBehind() {
        return Sql.identifier(versions.column().name()) + " < " + changed.get(versions.column());
    }

    /** The condition that this change would leave a row as it is, as far as that can be known. */
    String needsNoChange() {
        if (constants.size() < changed.size()) return "0";
        // In arrays, NULL equals NULL.
        return changed.entrySet().stream()
                .filter(change -> !change.getKey().equals(versions.column()))
                .map(change ->
                        "[%s] = [%s]".formatted(Sql.identifier(change.getKey().name()), change.getValue()))
                .collect(joining(" AND ", "(", ")"));
    }

    /** The statement up to its FROM. */
    String insertSelect() {
        List<String> names = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (TableColumn column : table.columns()) {
            if (!column.isStored() || isComputedAgain(column)) continue;
            names.add(Sql.identifier(column.name()));
            values.add(changed.getOrDefault(column, names.getLast()));
        }
        return "INSERT INTO %s (%s)\nSELECT %s\n"
                .formatted(table.name().sql(), String.join(", ", names), String.join(", ", values));
    }

    /** Any other MATERIALIZED column is copied, so that one such as {@code now()} keeps its value. */
    private boolean isComputedAgain(TableColumn column) {
        if (column.isWritable() || changed.containsKey(column)) return false;
        Set<TableColumn> inputs = table.inputsOf(column.expression(), NewRows::isDerived);
        if (inputs.stream().noneMatch(changed::containsKey)) return false;
        if (inputs.stream().anyMatch(input -> input.isWritable() && !input.isStored()))
            throw new TableException(
                    "the column " + column.name() + " cannot be computed again, because it reads an EPHEMERAL one");
        return true;
    }

    private static boolean isDerived(TableColumn column) {
        return !column.isWritable();
    }

    private TableColumn changeable(String name) {
        TableColumn column = column(name);
        if (column.equals(versions.column()))
            throw new IllegalArgumentException(name + " is the version, which the update sets itself");
        if (keys.contains(column))
            throw new IllegalArgumentException(
                    name
                            + " is part of a key, so a changed row would stand beside the old one; delete it and insert another");
        if (!column.isWritable() || !column.isStored())
            throw new IllegalArgumentException(name + " is " + column.kind() + ", and cannot be set");
        return column;
    }

    private void bind(TableColumn column, @Nullable Object value) {
        Column typed = Column.of(column.type(), table.serverZone());
        try {
            typed.append(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(column.name() + ": " + e.getMessage(), e);
        }
        computed.remove(column);
        constants.put(parameter(column), new Constant(value, ValueText.parameter(typed, 0)));
        changed.put(column, "{" + parameter(column) + ":" + column.type() + "}");
    }

    private String parameter(TableColumn column) {
        return "sluice_" + table.columns().indexOf(column);
    }
}
