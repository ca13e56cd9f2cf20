package dev.sluice.app.run;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.KafkaConfig;
import dev.sluice.app.config.PipelineConfig;
import dev.sluice.app.config.RollupConfig;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.GatewayOptions;
import dev.sluice.gateway.GatewayOptions.Forwarding;
import dev.sluice.kafka.KafkaOptions;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.registry.SchemaRegistry;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Grants;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableException;
import dev.sluice.tables.UnknownTableException;
import dev.sluice.tables.rollup.Rollups;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** {@code run --check}. It takes no lock, port or group membership, so it can run beside the service. */
final class Preflight {
    private static final int CONNECT_MILLIS = 5000;
    private static final List<String> EVIDENCE = List.of("system.parts", "system.events");

    /** Says what it found, or throws. */
    private interface Check {
        String run() throws IOException;
    }

    private final Config config;
    private final ServerOptions options;
    private boolean failed;

    Preflight(Config config, ServerOptions options) {
        this.config = config;
        this.options = options;
    }

    int run() throws IOException {
        print("ok", "configuration", Terminal.count(config.pipelines().size(), "pipeline"));
        if (config.needsQueue()) check("state folder", () -> writable(options.state()));
        try (Server server = options.open()) {
            ClickHouse db = server.db();
            if (check(
                    "ClickHouse",
                    () -> db.query("SELECT concat(version(), ', as ', currentUser())")
                            .one(String.class))) {
                for (PipelineConfig pipeline : config.pipelines()) check(pipeline.name(), () -> table(db, pipeline));
                for (RollupConfig each : config.rollups()) {
                    check(each.rollup().name().toString(), () -> {
                        RollupKeepers.admit(each.rollup(), new Rollups(Changes.on(db)), false);
                        return "the rollup is as declared";
                    });
                }
                if (config.gateway().takesInserts()
                        || config.pipelines().stream()
                                .anyMatch(pipeline -> pipeline.format() != null
                                        && pipeline.format().isText())) {
                    check("ClickHouse", () -> {
                        select(db, "1", "format('CSV', 'a UInt8', '1')");
                        return "this user may have text parsed";
                    });
                }
                for (String table : EVIDENCE) {
                    if (Grants.ifAllowed(() -> select(db, "1", table)).isEmpty())
                        print("warning", "ClickHouse", table + " may not be read, so views are unverified more often");
                }
            }
        }
        for (PipelineConfig pipeline : config.pipelines()) {
            KafkaConfig kafka = pipeline.kafka();
            SchemaRegistry registry = pipeline.registry();
            if (kafka != null) check(pipeline.name(), () -> topics(kafka.options()));
            if (registry != null) {
                check(pipeline.name(), () -> {
                    registry.check();
                    return "the schema registry answers";
                });
            }
        }
        for (RollupConfig each : config.rollups()) {
            RollupConfig.Postgres postgres = each.postgres();
            if (postgres != null) check(each.rollup().name().toString(), () -> logIn(postgres.server()));
        }
        GatewayOptions.Tls tls = config.gateway().options().tls();
        if (tls != null)
            check("gateway.tls", () -> {
                tls.check();
                return "the certificate and the key can be used";
            });
        Forwarding forwarding = config.gateway().options().forwarding();
        if (forwarding != null)
            forwarding.servers().forEach(each -> check("gateway.forward-to", () -> connect(each.host(), each.port())));
        return failed ? Status.FAILED : Status.DONE;
    }

    private static String writable(Path folder) {
        Path nearest = folder.toAbsolutePath();
        while (!Files.exists(nearest) && nearest.getParent() != null) nearest = nearest.getParent();
        if (!Files.isDirectory(nearest) || !Files.isWritable(nearest))
            throw new RefusedException(nearest + " is not a folder that this user may write to");
        return folder + " can be written";
    }

    private static String connect(String host, int port) throws IOException {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
            return host + ":" + port + " takes a connection";
        } catch (IOException e) {
            throw new IOException("cannot connect to " + host + ":" + port + ": " + e.getMessage(), e);
        }
    }

    private static String logIn(DataSource postgres) throws IOException {
        try (var connection = postgres.getConnection()) {
            return "PostgreSQL " + connection.getMetaData().getDatabaseProductVersion() + " takes the login";
        } catch (SQLException e) {
            throw new IOException("PostgreSQL: " + e.getMessage(), e);
        }
    }

    private static String table(ClickHouse db, PipelineConfig pipeline) {
        Table table = pipeline.builder(db).build().check();
        Doctor.examine(table)
                .forEach(finding -> print("warning", pipeline.name(), finding.subject() + ": " + finding.problem()));
        if (table.hasMarker()) select(db, Marker.COLUMN, table.name().sql());
        select(db, "*", DeadLetters.TABLE);
        for (TableName written : List.of(table.name(), TableName.parse(DeadLetters.TABLE))) {
            // The server checks the grant when an insert opens. This one is abandoned with no rows.
            db.query("INSERT INTO " + written.sql() + " VALUES").openInsert().close();
        }
        return table.name() + " and the dead letters can be written";
    }

    private static Object select(ClickHouse db, String columns, String table) {
        return db.query("SELECT " + columns + " FROM " + table + " LIMIT 0").execute();
    }

    private static String topics(KafkaOptions kafka) throws IOException {
        List<String> found = KafkaSource.findTopics(kafka);
        for (String topic : kafka.topics()) {
            if (!found.contains(topic)) throw new RefusedException("Kafka has no topic " + topic);
        }
        if (found.isEmpty()) throw new RefusedException("no topic matches " + kafka.pattern());
        return "Kafka has " + String.join(", ", found);
    }

    private boolean check(String subject, Check check) {
        try {
            print("ok", subject, check.run());
            return true;
        } catch (ClickHouseException
                | RefusedException
                | TableException
                | UnknownTableException
                | IllegalArgumentException
                | IOException e) {
            print("FAILED", subject, requireNonNullElse(e.getMessage(), e.toString()));
            failed = true;
            return false;
        }
    }

    private static void print(String outcome, String subject, String text) {
        System.out.printf("%-8s%s: %s%n", outcome, subject, Terminal.oneLine(text));
        System.out.flush();
    }
}
