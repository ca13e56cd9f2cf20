package dev.sluice.tables.review;

import static dev.sluice.tables.Check.SQL;
import static dev.sluice.tables.Finding.Severity.ERROR;
import static dev.sluice.tables.Finding.Severity.NOTE;
import static dev.sluice.tables.Finding.Severity.WARNING;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableSettings;
import dev.sluice.tables.UnknownTableException;
import dev.sluice.tables.review.Determinism.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges statements in turn, and remembers the settings that the earlier ones would have changed. */
final class ReviewedSession {
    private static final String ALLOW_ANYTHING = "allow_nondeterministic_mutations";
    private static final List<String> FOR_UPDATES = List.of("enable_block_number_column", "enable_block_offset_column");
    private static final int MAX_MESSAGE = 300;

    private final Queries db;
    private final boolean assumeReplicas;
    private final Catalog catalog = new Catalog();
    private final Determinism determinism;
    private final TableSettings tableSettings;
    private final Map<String, String> settings;
    private final Map<TableName, Map<String, String>> alteredSettings = new HashMap<>();
    private final Map<TableName, Optional<Table>> tables = new HashMap<>();
    private String database;

    ReviewedSession(Queries db, boolean assumeReplicas) {
        this.db = db;
        this.assumeReplicas = assumeReplicas;
        determinism = new Determinism(db);
        tableSettings = new TableSettings(db);
        settings = new HashMap<>(TableSettings.ofSession(db));
        database = db.query("SELECT currentDatabase()").one(String.class);
    }

    List<Finding> examine(String place, Statement written) {
        if (written.beginsWith("INSERT") && written.has("FORMAT") && !written.has("VALUES"))
            return List.of(SQL.found(
                    NOTE, place, "its rows are not SQL, so some of the statements after it are perhaps not checked"));
        if (written.beginsWith("INSERT") && !written.has("SELECT")) return List.of();
        Statement statement = written.withoutPlaceholders();
        Tree tree;
        try {
            tree = Tree.of(db, statement);
        } catch (ServerException e) {
            String message = String.valueOf(e.getMessage()).replaceFirst("(?s)\\.? Expected one of.*", "");
            return List.of(SQL.found(
                    ERROR,
                    place,
                    "the server cannot read it: " + message.substring(0, Math.min(message.length(), MAX_MESSAGE))));
        }
        remember(statement);
        Map<String, String> inEffect = new HashMap<>(settings);
        inEffect.putAll(statement.assignmentsAfter("SETTINGS"));
        return switch (tree.kind()) {
            case "AlterQuery", "DeleteQuery" -> mutation(place, written, tree, inEffect);
            case "UpdateQuery" -> lightweightUpdate(place, resolve(statement.table()));
            case "OptimizeQuery" -> statement.has("FINAL") ? List.of(optimize(place, statement.table())) : List.of();
            case "SelectWithUnionQuery" ->
                reads(place, tree, statement.has("FINAL") || TableSettings.isOn(inEffect, "final"));
            default -> List.of();
        };
    }

    private void remember(Statement statement) {
        if (statement.beginsWith("SET")) settings.putAll(statement.assignmentsAfter("SET"));
        if (statement.beginsWith("USE")) database = statement.tokens().getLast().text();
        if (statement.beginsWith("CREATE", "ALTER")) {
            alteredSettings
                    .computeIfAbsent(resolve(statement.table()), name -> new HashMap<>())
                    .putAll(statement.assignmentsAfter(statement.beginsWith("CREATE") ? "SETTINGS" : "SETTING"));
        }
    }

    private List<Finding> mutation(String place, Statement written, Tree tree, Map<String, String> inEffect) {
        List<Tree> commands = tree.nodes()
                .filter(node -> node.is("DeleteQuery")
                        || (node.is("AlterCommand") && node.name().matches("UPDATE|DELETE")))
                .toList();
        if (commands.isEmpty()) return List.of();
        Statement statement = written.withoutPlaceholders();
        TableName name = resolve(statement.table());
        String engine = table(name).map(Table::engine).orElse("");
        if (engine.equals("Distributed"))
            return List.of(SQL.found(
                    ERROR,
                    place,
                    name + " is Distributed, and takes no mutation; change its shards' table ON CLUSTER"));
        if (!assumeReplicas && !engine.isEmpty() && !engine.startsWith("Replicated")) return List.of();
        List<Cause> causes = commands.stream()
                .flatMap(command -> determinism.causes(statement, command).stream())
                .filter(cause -> !TableSettings.isOn(inEffect, cause.remedy()))
                .distinct()
                .toList();
        if (causes.isEmpty()) return bareCalls(place, name, commands);
        String varying = causes.stream().map(Cause::what).collect(joining(" and "));
        Finding finding = TableSettings.isOn(inEffect, ALLOW_ANYTHING)
                ? computedByEach(place, varying)
                : SQL.found(
                        ERROR,
                        place,
                        "a Replicated table refuses a mutation with %s, which could differ between replicas; pass a value in its place"
                                .formatted(varying));
        if (causes.stream().anyMatch(cause -> cause.remedy().isEmpty())) return List.of(finding);
        Statement mended = written;
        for (String remedy : causes.stream().map(Cause::remedy).distinct().toList())
            mended = new Statement(mended.with(remedy));
        return List.of(finding.fixedBy(mended.text()));
    }

    /** A Replicated table looks only for calls with brackets, so it lets these through. */
    private List<Finding> bareCalls(String place, TableName name, List<Tree> commands) {
        List<TableColumn> columns = table(name).map(Table::columns).orElse(List.of());
        String calls = commands.stream()
                .flatMap(Determinism::bareCalls)
                .filter(call ->
                        columns.stream().noneMatch(column -> column.name().equals(call)))
                .distinct()
                .collect(joining(" and "));
        return calls.isEmpty() ? List.of() : List.of(computedByEach(place, calls));
    }

    private static Finding computedByEach(String place, String varying) {
        return SQL.found(
                WARNING,
                place,
                "each replica computes %s for itself, so their rows can differ; pass a value in its place"
                        .formatted(varying));
    }

    private List<Finding> lightweightUpdate(String place, TableName name) {
        Optional<Table> table = table(name);
        if (table.isEmpty() && !alteredSettings.containsKey(name))
            return List.of(SQL.found(NOTE, place, "not checked, because the server has no table " + name));
        Map<String, String> own =
                tableSettings.of(table.map(Table::engineClause).orElse(""));
        own.putAll(alteredSettings.getOrDefault(name, Map.of()));
        if (FOR_UPDATES.stream().allMatch(setting -> TableSettings.isOn(own, setting))) return List.of();
        return List.of(SQL.found(
                        ERROR,
                        place,
                        "a lightweight UPDATE is refused unless " + name + " has " + String.join(" and ", FOR_UPDATES))
                .fixedBy("ALTER TABLE " + name.sql() + " MODIFY SETTING " + String.join(" = 1, ", FOR_UPDATES)
                        + " = 1"));
    }

    private static Finding optimize(String place, TableName name) {
        return SQL.found(
                        WARNING,
                        place,
                        "OPTIMIZE ... FINAL writes whole partitions again, however large, and the next insert undoes it; read with FINAL instead")
                .fixedBy("SELECT * FROM " + name.sql() + " FINAL");
    }

    /** Only the rows that reach the client are judged: a subquery or a view may well pass states on. */
    private List<Finding> reads(String place, Tree tree, boolean merged) {
        List<Finding> findings = new ArrayList<>();
        for (Tree select : tree.nodes().filter(node -> node.is("SelectQuery")).toList()) {
            List<Tree> clauses = select.children();
            for (int from = 1; from < clauses.size(); from++) {
                if (!clauses.get(from).is("TablesInSelectQuery")) continue;
                List<Tree> results = clauses.get(from - 1).children();
                clauses.get(from)
                        .nodes()
                        .filter(node -> node.is("TableIdentifier"))
                        .flatMap(node -> table(resolve(named(node.name()))).stream())
                        .forEach(table -> unmerged(place, table, StateReads.unmerged(results, table, merged))
                                .ifPresent(findings::add));
            }
        }
        return findings;
    }

    private static Optional<Finding> unmerged(String place, Table table, List<TableColumn> columns) {
        if (columns.isEmpty()) return Optional.empty();
        String problem = "it reads %s of %s without merging, and so gets a share from each part, not the whole"
                .formatted(columns.stream().map(TableColumn::name).collect(joining(", ")), table.name());
        return Optional.of(SQL.found(WARNING, place, problem).fixedBy(StateReads.example(table, columns)));
    }

    /** The tree joins the parts of a name without quotes. */
    private static TableName named(String joined) {
        int dot = joined.indexOf('.');
        return dot <= 0
                ? new TableName("", joined)
                : new TableName(joined.substring(0, dot), joined.substring(dot + 1));
    }

    private TableName resolve(TableName name) {
        return name.database().isEmpty() ? new TableName(database, name.table()) : name;
    }

    private Optional<Table> table(TableName name) {
        return tables.computeIfAbsent(name, unknown -> {
            try {
                return Optional.of(catalog.describe(db, name));
            } catch (UnknownTableException e) {
                return Optional.empty();
            }
        });
    }
}
