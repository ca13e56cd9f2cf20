package dev.sluice.tables.doctor;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a user must be allowed. Each grant is a statement without its {@code TO}, as users.xml takes it. */
public final class RequiredGrants {
    private RequiredGrants() {}

    /** To load the named tables, or all those of the current database, and to settle any batch. */
    public static List<String> toLoad(Queries db, List<TableName> names) {
        List<Table> tables = new Doctor(db).tables(names);
        Set<String> grants = new LinkedHashSet<>();
        for (Table table : tables) {
            grants.add("SELECT, INSERT ON " + table.name().sql());
            table.shards()
                    .forEach(shard ->
                            grants.add("SELECT, INSERT ON " + shard.name().sql()));
            for (View view : table.allViews()) {
                grants.add("SHOW TABLES, SHOW COLUMNS ON " + view.name().sql());
                if (view.target() != null)
                    grants.add("SHOW TABLES, SHOW COLUMNS ON "
                            + view.target().name().sql());
            }
        }
        grants.add("CREATE TABLE, SELECT, INSERT ON " + ownTables(db));
        grants.addAll(
                List.of("TABLE ENGINE ON MergeTree", "TABLE ENGINE ON ReplacingMergeTree", "SYSTEM FLUSH LOGS ON *.*"));
        // The table function format(), with which the server parses text, asks for it.
        grants.add("CREATE TEMPORARY TABLE ON *.*");
        grants.addAll(reading("parts", "events", "query_log"));
        boolean replicated = tables.stream().anyMatch(table -> table.placement().replicated());
        if (replicated || tables.stream().anyMatch(Table::isSharded)) {
            grants.add("REMOTE ON *.*");
            grants.addAll(reading("clusters", "processes"));
        }
        if (replicated) {
            grants.addAll(List.of(
                    "CLUSTER, SYSTEM SYNC REPLICA ON *.*",
                    "TABLE ENGINE ON ReplicatedMergeTree",
                    "TABLE ENGINE ON ReplicatedReplacingMergeTree"));
            grants.addAll(reading("replicas"));
        }
        return statements(List.copyOf(grants));
    }

    /** What replaying or dropping dead letters needs beyond those. */
    public static List<String> toTakeDeadLetters(Queries db) {
        return statements(List.of("ALTER DELETE ON " + ownTables(db)));
    }

    private static String ownTables(Queries db) {
        return Sql.identifier(db.query("SELECT currentDatabase()").one(String.class)) + ".sluice_*";
    }

    /** What the doctor needs beyond those, to make every check. It then still cannot mend anything. */
    public static List<String> toExamine() {
        return statements(Stream.concat(
                        reading(
                                "merge_tree_settings",
                                "replicated_merge_tree_settings",
                                "mutations",
                                "disks",
                                "asynchronous_insert_log",
                                "settings_profile_elements")
                                .stream(),
                        Stream.of("SHOW SETTINGS PROFILES, SHOW USERS, SHOW ROLES ON *.*", "SHOW TABLES ON *.*"))
                .toList());
    }

    private static List<String> reading(String... systemTables) {
        return Stream.of(systemTables).map(table -> "SELECT ON system." + table).toList();
    }

    private static List<String> statements(List<String> grants) {
        return grants.stream().map(grant -> "GRANT " + grant).toList();
    }
}
