package dev.sluice.app.manage;

import dev.sluice.app.cli.ChangeOptions;
import dev.sluice.app.cli.ClusterOption;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.tiers.StoragePolicy;
import dev.sluice.tables.tiers.Tier;
import dev.sluice.tables.tiers.Tiers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Move parts to slower storage as they age.",
        subcommands = {TiersCommand.PolicyCommand.class, TiersCommand.SetCommand.class, TiersCommand.ShowCommand.class})
public final class TiersCommand {
    @Command(
            name = "policy",
            description = "Print the storage policy that the server needs, as a file for its config.d.")
    static final class PolicyCommand implements Callable<Integer> {
        @Option(names = "--warm", paramLabel = "DIR", description = "A folder on the server's slower disk.")
        @Nullable
        String warm;

        @Option(names = "--cold", paramLabel = "URL", description = "An S3 bucket and prefix.")
        @Nullable
        String cold;

        @Option(names = "--policy", paramLabel = "NAME", description = "Default: tiered.")
        String policy = StoragePolicy.DEFAULT_NAME;

        @Override
        public Integer call() {
            System.out.println("<clickhouse>\n"
                    + new StoragePolicy(policy, warm, cold).xml().indent(2) + "</clickhouse>");
            return Status.DONE;
        }
    }

    @Command(name = "set", description = "Set the ages at which a table's parts move. Its other TTL rules stay.")
    static final class SetCommand implements Callable<Integer> {
        @Parameters(paramLabel = "TABLE")
        String table = "";

        @Option(names = "--warm-after", paramLabel = "AGE", description = "As in 7d or 12h.")
        @Nullable
        String warmAfter;

        @Option(names = "--cold-after", paramLabel = "AGE", description = "As in 90d.")
        @Nullable
        String coldAfter;

        @Option(
                names = "--by",
                paramLabel = "COLUMN",
                description = "What the age is counted from. Default: the time that the partition key reads.")
        @Nullable
        String by;

        @Option(names = "--policy", paramLabel = "NAME", description = "Default: tiered.")
        String policy = StoragePolicy.DEFAULT_NAME;

        @Mixin
        ChangeOptions changeOptions = new ChangeOptions();

        @Mixin
        ServerOptions serverOptions = new ServerOptions();

        @Override
        public Integer call() throws IOException {
            Map<Tier, Duration> ages = new EnumMap<>(Tier.class);
            if (warmAfter != null) ages.put(Tier.WARM, age("--warm-after", warmAfter));
            if (coldAfter != null) ages.put(Tier.COLD, age("--cold-after", coldAfter));
            try (Server server = serverOptions.open()) {
                new Tiers(changeOptions.changes(server.db())).set(TableName.parse(table), policy, by, ages);
            }
            if (!changeOptions.dryRun)
                System.out.println("The server moves parts in the background; see sluice tiers show.");
            return Status.DONE;
        }

        private static Duration age(String option, String text) {
            return Values.at(option, () -> Values.duration(text));
        }
    }

    @Command(name = "show", description = "Print the parts, rows and bytes of each table in each tier.")
    static final class ShowCommand implements Callable<Integer> {
        @Parameters(paramLabel = "TABLE", description = "Default: all tables of the database.")
        List<String> tables = new ArrayList<>();

        @Option(names = "--cluster", paramLabel = "NAME", description = "Print lines for each server of this cluster.")
        String cluster = "";

        @Mixin
        ServerOptions serverOptions = new ServerOptions();

        @Override
        public Integer call() throws IOException {
            try (Server server = serverOptions.open()) {
                var tiers = new Tiers(ClusterOption.changes(server.db(), cluster));
                List<Tiers.Usage> usage = tables.isEmpty()
                        ? tiers.usage()
                        : tables.stream()
                                .flatMap(table -> tiers.usage(TableName.parse(table)).stream())
                                .toList();
                System.out.println("table\ttier\tparts\trows\tbytes");
                for (Tiers.Usage held : usage) {
                    System.out.println(new TableName(held.database(), held.table()) + "\t" + held.tier() + "\t"
                            + held.parts() + "\t" + held.rows() + "\t" + held.bytes());
                }
            }
            return Status.DONE;
        }
    }
}
