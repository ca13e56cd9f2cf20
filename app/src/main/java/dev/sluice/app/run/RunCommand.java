package dev.sluice.app.run;

import dev.sluice.app.admin.Admin;
import dev.sluice.app.cli.ClusterOption;
import dev.sluice.app.cli.LocalState;
import dev.sluice.app.cli.Logs;
import dev.sluice.app.cli.Mending;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Shutdown;
import dev.sluice.app.cli.Status;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.PipelineConfig;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run the pipelines of a configuration until SIGTERM or Ctrl-C.")
public final class RunCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CONFIG",
            arity = "0..1",
            description = "Default: sluice.yaml, or else clickhouse-bulk's config.json.")
    @Nullable
    Path file;

    @Option(
            names = "--fix",
            description = "First make the tables safe to retry, as doctor --fix does. Also create missing rollups.")
    boolean fix;

    @Option(
            names = "--check",
            description = "Only check the configuration, connections, grants and tables. No message is read.")
    boolean check;

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text or json. Default: text.")
    Logs.Format logFormat = Logs.Format.TEXT;

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws Exception {
        if (check && fix) throw new IllegalArgumentException("--check alters no table, so it does not go with --fix");
        Logs.forAService(logFormat);
        Config config = file == null ? Config.find(Path.of(""), System.getenv()) : Config.read(file, System.getenv());
        serverOptions.defaultTo(config.url(), config.state());
        if (check) return new Preflight(config, serverOptions).run();
        try (LocalState local =
                        config.needsQueue() ? LocalState.open(serverOptions.state(), config.queueBytes()) : null;
                Server server = serverOptions.open()) {
            server.keepAlive();
            if (fix && !config.pipelines().isEmpty())
                Mending.makeRetriesSafe(
                        cluster.doctor(server.db()),
                        config.pipelines().stream().map(PipelineConfig::table).toList(),
                        System.err);
            try (var rollups = new RollupKeepers()) {
                var service = new Service(config, server, local, rollups);
                Shutdown.onSignal(service::stop);
                try (var _ = config.admin() == null ? null : Admin.start(config.admin(), service, server.db())) {
                    rollups.start(config.rollups(), server, cluster, fix);
                    service.run();
                }
            }
            return Status.DONE;
        }
    }
}
