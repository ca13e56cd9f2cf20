package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.WARNING;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.EngineClause;
import dev.sluice.tables.Finding;
import dev.sluice.tables.ServerIdentity;
import dev.sluice.tables.TableSettings;
import dev.sluice.tables.UnknownTableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where development would treat a statement otherwise than production. The fixes are for development. */
public final class Comparison {
    private static final Pattern ABOUT_MUTATIONS = Pattern.compile(
            "mutation|lightweight_(delete|update)|^alter_(sync|update_mode)$|^enable_block_(number|offset)_column$");

    private static final String TABLES = """
            SELECT name, engine, engine_full, partition_key, sorting_key FROM system.tables
            WHERE database = if({database:String} = '', currentDatabase(), {database:String})
                AND if({table:String} = '', NOT match(name, '^(sluice_|\\\\.inner)'), name = {table:String})
            ORDER BY name""";

    private record Definition(String name, String engine, String engineFull, String partitionKey, String sortingKey) {
        /** With the columns that it merges by. Quoted arguments only say where the table is. */
        String kind() {
            String columns = EngineClause.arguments(engineFull).stream()
                    .filter(argument -> engine.endsWith("MergeTree") && !argument.startsWith("'"))
                    .collect(joining(", "));
            return columns.isEmpty() ? engine : engine + "(" + columns + ")";
        }
    }

    private final Changes development;
    private final Queries production;
    private final TableSettings developmentTables;
    private final TableSettings productionTables;

    public Comparison(Changes development, Queries production) {
        this.development = development;
        this.production = production;
        developmentTables = new TableSettings(development.db());
        productionTables = new TableSettings(production);
    }

    /** For the two servers, and for the named tables or all those of each side's current database. */
    public List<Finding> examine(List<TableName> names) {
        List<Finding> findings = new ArrayList<>();
        compare("the server", "its release", release(development.db()), release(production), findings);
        Map<String, String> ours = TableSettings.ofSession(development.db());
        differences(ours, TableSettings.ofSession(production))
                .forEach((name, theirs) -> findings.add(differs("the user", name, ours.get(name), theirs)
                        .fixedBy("SET " + name + " = " + Sql.string(theirs))));
        for (TableName name : names.isEmpty() ? List.of(new TableName("", "")) : names) {
            Map<String, Definition> here = definitions(development.db(), name);
            Map<String, Definition> there = definitions(production, name);
            var all = new TreeSet<>(here.keySet());
            all.addAll(there.keySet());
            if (all.isEmpty() && !names.isEmpty()) throw new UnknownTableException(name);
            for (String table : all) {
                var subject = new TableName(name.database(), table);
                Definition one = here.get(table);
                Definition other = there.get(table);
                if (one != null && other != null) compare(subject, one, other, findings);
                else
                    findings.add(Check.COMPARE.found(
                            WARNING, subject, "it is only in " + (one == null ? "production" : "development")));
            }
        }
        return findings;
    }

    private void compare(TableName name, Definition here, Definition there, List<Finding> findings) {
        if (there.engine.startsWith("Replicated") && !here.engine.startsWith("Replicated")) {
            findings.add(Check.COMPARE.found(
                    WARNING,
                    name,
                    "it is a %s here, and a %s in production, which refuses mutations that are not deterministic; check yours with --sql"
                            .formatted(here.kind(), there.kind())));
        } else {
            compare(name, "its engine", here.kind(), there.kind(), findings);
        }
        if (!here.engine.endsWith("MergeTree") || !there.engine.endsWith("MergeTree")) return;
        compare(name, "its partition key", "(" + here.partitionKey + ")", "(" + there.partitionKey + ")", findings);
        compare(name, "its sorting key", "(" + here.sortingKey + ")", "(" + there.sortingKey + ")", findings);
        Map<String, String> ours = developmentTables.of(here.engineFull);
        differences(ours, productionTables.of(there.engineFull))
                .forEach((setting, theirs) -> findings.add(differs(name, setting, ours.get(setting), theirs)
                        .fixedBy("ALTER TABLE %s MODIFY SETTING %s = %s"
                                .formatted(development.target(name), setting, Sql.string(theirs)))));
    }

    private static void compare(Object subject, String what, String here, String there, List<Finding> findings) {
        if (!here.equals(there)) findings.add(differs(subject, what, here, there));
    }

    private static Finding differs(Object subject, String what, @Nullable String here, String there) {
        return Check.COMPARE.found(
                WARNING, subject, "%s is %s here, and %s in production".formatted(what, here, there));
    }

    /** Production's values, of the settings that both releases have. */
    private static Map<String, String> differences(Map<String, String> here, Map<String, String> there) {
        Map<String, String> differing = new TreeMap<>(there);
        differing
                .entrySet()
                .removeIf(setting -> !ABOUT_MUTATIONS.matcher(setting.getKey()).find()
                        || plain(here.getOrDefault(setting.getKey(), setting.getValue()))
                                .equals(plain(setting.getValue())));
        return differing;
    }

    private static String plain(String value) {
        return value.equalsIgnoreCase("true") ? "1" : value.equalsIgnoreCase("false") ? "0" : value;
    }

    private static String release(Queries db) {
        return ServerIdentity.of(db).version().replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }

    private static Map<String, Definition> definitions(Queries db, TableName name) {
        Map<String, Definition> definitions = new LinkedHashMap<>();
        Reads.exact(db, TABLES)
                .param("database", name.database())
                .param("table", name.table())
                .list(Definition.class)
                .forEach(definition -> definitions.put(definition.name, definition));
        return definitions;
    }
}
