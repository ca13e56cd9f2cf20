package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.UNSAFE;
import static dev.sluice.tables.Finding.Severity.WARNING;

import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.EngineClause;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Grants;
import dev.sluice.tables.TableSettings;
import java.util.ArrayList;
import java.util.List;

/** How the other writers of some tables insert, as far as the connected server knows. */
final class WriterChecks {
    // The log also lists the tables that an INSERT ... SELECT reads.
    private static final String TINY_INSERTS = """
            SELECT name, user, program, toUInt64(quantileExact(0.5)(written_rows)) AS rows, toInt64(max(at) - min(at)) + 1 AS seconds
            FROM (
                SELECT replaceAll(arrayJoin(tables), '`', '') AS name, user, written_rows, event_time AS at,
                    concat(client_name, http_user_agent, ' at ', replaceOne(toString(address), '::ffff:', '')) AS program
                FROM system.query_log
                WHERE event_date >= yesterday() AND event_time > now() - INTERVAL 10 MINUTE AND type = 'QueryFinish'
                    AND query_kind = 'Insert' AND is_initial_query AND has({tables:Array(String)}, name)
                    AND ProfileEvents['AsyncInsertQuery'] = 0 AND ProfileEvents['SelectedParts'] = 0
                ORDER BY event_time_microseconds DESC LIMIT 100 BY name, user, program)
            GROUP BY name, user, program HAVING count() = 100 AND rows < 1000 AND seconds <= 50 ORDER BY name, user, program""";

    private static final String NOT_WAITING = """
            SELECT multiIf(profile_name IS NOT NULL, 'SETTINGS PROFILE', user_name IS NOT NULL, 'USER', 'ROLE') AS kind,
                assumeNotNull(coalesce(profile_name, user_name, role_name)) AS name
            FROM system.settings_profile_elements
            WHERE setting_name = 'wait_for_async_insert' AND lower(value) IN ('0', 'false') ORDER BY kind, name""";

    private static final String ASYNC_FAILURES = """
            SELECT concat(database, '.', table) AS name, count() AS inserts, leftUTF8(argMax(exception, event_time), 300) AS latest
            FROM system.asynchronous_insert_log
            WHERE event_date >= yesterday() AND event_time > now() - INTERVAL 1 DAY AND status != 'Ok'
                AND has({tables:Array(String)}, name)
            GROUP BY name ORDER BY name""";

    private static final String BUFFERS =
            "SELECT database, name, engine_full FROM system.tables WHERE engine = 'Buffer' ORDER BY database, name";

    private record Writer(String name, String user, String program, long rows, long seconds) {}

    private record Holder(String kind, String name) {}

    private record Failures(String name, long inserts, String latest) {}

    private record Buffer(String database, String name, String engineFull) {}

    private final Changes changes;
    private final User user;
    private final List<String> tables;

    WriterChecks(Changes changes, User user, List<TableName> tables) {
        this.changes = changes;
        this.user = user;
        this.tables = tables.stream()
                .map(name -> name.database() + "." + name.table())
                .toList();
    }

    List<Finding> tinyInserts() {
        if (!hasLog("query_log")) return List.of();
        return Reads.exact(changes.db(), TINY_INSERTS).param("tables", tables).list(Writer.class).stream()
                .map(writer -> Check.TINY_INSERTS
                        .found(
                                WARNING,
                                writer.name,
                                "the user %s (%s) sent 100 inserts of about %d rows in %d s, and each makes a part; batch them, in Sluice or in the server"
                                        .formatted(writer.user, writer.program, writer.rows, writer.seconds))
                        .fixedBy(User.addSettings(
                                writer.user, "batching", "async_insert = 1, wait_for_async_insert = 1", changes))
                        .withSideEffects("each of its inserts waits for the server's next flush"))
                .toList();
    }

    List<Finding> asyncWait() {
        List<Finding> findings = new ArrayList<>();
        for (Holder holder : notWaiting()) {
            findings.add(Check.ASYNC_WAIT
                    .found(
                            UNSAFE,
                            holder.kind + " " + holder.name,
                            "it has wait_for_async_insert = 0, so an insert is acknowledged before it is parsed or stored; if users.xml defines it, change it there")
                    .fixedBy("ALTER %s %s MODIFY SETTINGS wait_for_async_insert = 1"
                            .formatted(holder.kind, changes.target(new TableName("", holder.name))))
                    .withSideEffects("each asynchronous insert waits for the server's next flush"));
        }
        return findings;
    }

    private List<Holder> notWaiting() {
        // A user who may not see the profiles can still see what they add up to.
        if (!TableSettings.isOn(user.settings(), "wait_for_async_insert")) {
            return Grants.ifAllowed(this::profilesNotWaiting)
                    .filter(holders -> !holders.isEmpty())
                    .orElse(List.of(new Holder("USER", user.name())));
        }
        return profilesNotWaiting();
    }

    private List<Holder> profilesNotWaiting() {
        return Reads.exact(changes.db(), NOT_WAITING).list(Holder.class);
    }

    List<Finding> asyncFailures() {
        if (!hasLog("asynchronous_insert_log")) return List.of();
        List<Failures> failures = Reads.exact(changes.db(), ASYNC_FAILURES)
                .param("tables", tables)
                .list(Failures.class);
        boolean unheard = !failures.isEmpty()
                && !Grants.ifAllowed(this::notWaiting).orElse(List.of()).isEmpty();
        return failures.stream()
                .map(failed -> Check.ASYNC_FAILURES.found(
                        unheard ? UNSAFE : WARNING,
                        failed.name,
                        "%d asynchronous inserts failed in the last day, and a writer that did not wait must send them again; the latest: %s"
                                .formatted(failed.inserts, failed.latest)))
                .toList();
    }

    /** A log is made with its first entry. Without the grant to see it, this fails. */
    private boolean hasLog(String name) {
        return changes.db().query("EXISTS TABLE system." + Sql.identifier(name)).one(Long.class) > 0;
    }

    /** Those that flush to one of the tables. */
    List<Finding> buffers() {
        List<Finding> findings = new ArrayList<>();
        for (Buffer buffer : Reads.exact(changes.db(), BUFFERS).list(Buffer.class)) {
            List<String> arguments = EngineClause.arguments(buffer.engineFull).stream()
                    .map(argument -> SqlToken.scan(argument).getFirst().text())
                    .toList();
            String destination =
                    (arguments.get(0).isEmpty() ? buffer.database : arguments.get(0)) + "." + arguments.get(1);
            if (!tables.contains(destination)) continue;
            var name = new TableName(buffer.database, buffer.name);
            findings.add(Check.BUFFER
                    .found(
                            UNSAFE,
                            name,
                            "a Buffer table acknowledges rows that are only in memory, and deduplicates nothing; write to "
                                    + destination + " in batches")
                    .fixedBy("DROP TABLE " + changes.target(name))
                    .withSideEffects("its rows are flushed, and whoever still uses it fails"));
        }
        return findings;
    }
}
