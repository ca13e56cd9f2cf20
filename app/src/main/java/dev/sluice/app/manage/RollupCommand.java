package dev.sluice.app.manage;

import dev.sluice.app.cli.ChangeOptions;
import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.RollupConfig;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.rollup.PartitionCheck;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.Rollups;
import dev.sluice.tables.sync.PostgresSync;
import dev.sluice.tables.sync.PostgresUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Keep totals of a table, and copy them to PostgreSQL.",
        subcommands = {
            RollupCommand.Create.class,
            RollupCommand.Check.class,
            RollupCommand.Rebuild.class,
            RollupCommand.Sync.class,
            RollupCommand.Drop.class
        })
public final class RollupCommand {
    abstract static class OnRollup implements Callable<Integer> {
        @Parameters(index = "0", paramLabel = "NAME", description = "The rollup.")
        String name = "";

        @Mixin
        ServerOptions serverOptions = new ServerOptions();

        TableName rollup() {
            return TableName.parse(name);
        }

        /** Prints what is not simply equal, and returns the status. */
        int report(List<PartitionCheck> checks) {
            checks.stream()
                    .filter(check -> check.outcome() != PartitionCheck.Outcome.EQUAL)
                    .forEach(check -> System.out.println(rollup() + ": " + check + "."));
            long right = checks.stream().filter(PartitionCheck::isRight).count();
            System.out.printf(
                    "%s equals its source in %s of %s.%n", rollup(), right, Terminal.count(checks.size(), "partition"));
            return right == checks.size() ? Status.DONE : Status.FAILED;
        }
    }

    @Command(
            name = "create",
            description = "Create a rollup, and count the rows that its source has. Inserts may go on.")
    static final class Create extends OnRollup {
        @Option(names = "--source", paramLabel = "TABLE", description = "The table to roll up.")
        @Nullable
        String source;

        @Option(names = "--key", paramLabel = "NAME[=SQL]", description = "What to group by, such as day=toDate(at).")
        List<String> keys = new ArrayList<>();

        @Option(
                names = "--measure",
                paramLabel = "NAME=CALL",
                description = "What to compute, such as total=sum(amount).")
        List<String> measures = new ArrayList<>();

        @Option(
                names = "--config",
                paramLabel = "FILE",
                description = "Take the declaration and the server from here instead.")
        @Nullable
        Path config;

        @Mixin
        ChangeOptions changeOptions = new ChangeOptions();

        @Override
        public Integer call() throws IOException {
            Rollup declared = config == null ? fromOptions() : fromFile(config);
            try (Server server = serverOptions.open()) {
                var rollups = new Rollups(changeOptions.changes(server.db()));
                boolean existed = rollups.exists(declared);
                List<PartitionCheck> checks = rollups.create(declared);
                if (changeOptions.dryRun) return Status.DONE;
                System.out.println(existed ? rollup() + " exists." : "Created " + rollup() + ".");
                // A partition that other writers keep busy cannot be compared, which is no failure of the backfill.
                if (!checks.isEmpty()) report(checks);
                return Status.DONE;
            }
        }

        private Rollup fromOptions() {
            if (source == null) throw new IllegalArgumentException("give --source, --key and --measure, or --config");
            Rollup declared = Rollup.of(name, source);
            for (String key : keys) {
                String[] halves = key.split("=", 2);
                String column = halves[0].strip();
                declared = halves.length == 1 ? declared.key(column) : declared.key(column, halves[1]);
            }
            for (String measure : measures) {
                String[] halves = measure.split("=", 2);
                if (halves.length == 1)
                    throw new IllegalArgumentException("--measure needs a name, as in total=" + measure);
                declared = declared.measure(halves[0].strip(), halves[1]);
            }
            return declared;
        }

        private Rollup fromFile(Path file) throws IOException {
            if (source != null || !keys.isEmpty() || !measures.isEmpty())
                throw new IllegalArgumentException("--config takes the place of --source, --key and --measure");
            Config read = Config.read(file, System.getenv());
            serverOptions.defaultTo(read.url(), read.state());
            return read.rollups().stream()
                    .map(RollupConfig::rollup)
                    .filter(declared -> declared.name().equals(rollup()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(file + " declares no rollup " + rollup()));
        }
    }

    @Command(name = "check", description = "Compare a rollup with its source. The status is 1 unless they are equal.")
    static final class Check extends OnRollup {
        @Parameters(index = "1..*", paramLabel = "PARTITION", description = "The source's partition ids. Default: all.")
        List<String> partitions = new ArrayList<>();

        @Override
        public Integer call() throws IOException {
            try (Server server = serverOptions.open()) {
                return report(new Rollups(server.db()).check(rollup(), partitions));
            }
        }
    }

    @Command(name = "rebuild", description = "Compute partitions of a rollup anew. Sluice's inserts wait meanwhile.")
    static final class Rebuild extends OnRollup {
        @Parameters(
                index = "1..*",
                paramLabel = "PARTITION",
                description = "The source's partition ids. Default: those that differ, unless rows may have expired.")
        List<String> partitions = new ArrayList<>();

        @Mixin
        ChangeOptions changeOptions = new ChangeOptions();

        @Override
        public Integer call() throws IOException {
            try (Server server = serverOptions.open()) {
                var rollups = new Rollups(changeOptions.changes(server.db()));
                List<PartitionCheck> checks =
                        partitions.isEmpty() ? rollups.repair(rollup()) : rollups.rebuild(rollup(), partitions);
                return changeOptions.dryRun ? Status.DONE : report(checks);
            }
        }
    }

    @Command(name = "sync", description = "Send a rollup's changes to a PostgreSQL table, in one transaction.")
    static final class Sync extends OnRollup {
        @Option(
                names = "--to",
                paramLabel = "URL",
                description = "postgresql://user:password@host:5432/database. Default: SLUICE_POSTGRES_URL.")
        @Nullable
        String to;

        @Option(
                names = "--table",
                paramLabel = "TABLE",
                description = "table or schema.table. Default: the rollup's name.")
        @Nullable
        String table;

        @Option(
                names = "--full",
                description =
                        "Send every group, and delete all other rows. Without this, a sync trusts that nobody else has changed the table.")
        boolean full;

        @Option(names = "--dry-run", description = "Print PostgreSQL's SQL, and change nothing.")
        boolean dryRun;

        @Override
        public Integer call() throws IOException {
            String url = to != null ? to : System.getenv("SLUICE_POSTGRES_URL");
            if (url == null) throw new IllegalArgumentException("give --to, or set SLUICE_POSTGRES_URL");
            DataSource postgres = Values.at("--to", () -> PostgresUrl.dataSource(url));
            TableName target = table == null ? new TableName("", rollup().table()) : TableName.parse(table);
            try (Server server = serverOptions.open()) {
                var sync = new PostgresSync(server.db(), postgres);
                if (full) sync = sync.full();
                if (dryRun) sync.dryRun(rollup(), target, statement -> System.out.println(statement + ";"));
                else System.out.println(target + ": " + Terminal.describe(sync.run(rollup(), target)) + ".");
                if (new Rollups(server.db()).isInDoubt(rollup()))
                    Failures.print(rollup() + " may be wrong after a crash; see sluice rollup rebuild " + rollup());
                return Status.DONE;
            }
        }
    }

    @Command(name = "drop", description = "Remove a rollup with all that it has counted. The source stays.")
    static final class Drop extends OnRollup {
        @Mixin
        ChangeOptions changeOptions = new ChangeOptions();

        @Override
        public Integer call() throws IOException {
            try (Server server = serverOptions.open()) {
                new Rollups(changeOptions.changes(server.db())).drop(rollup());
                if (!changeOptions.dryRun) System.out.println("Dropped " + rollup() + ".");
                return Status.DONE;
            }
        }
    }
}
