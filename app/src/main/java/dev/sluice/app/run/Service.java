package dev.sluice.app.run;

import static java.util.stream.Collectors.toCollection;

import dev.sluice.app.admin.Watched;
import dev.sluice.app.cli.LocalState;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.GatewayConfig;
import dev.sluice.app.config.KafkaConfig;
import dev.sluice.app.config.PipelineConfig;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.Traffic;
import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.kafka.KafkaOptions;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.StateFolder;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway and the pipelines of a configuration, running together. */
final class Service implements Watched {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    /** How long a stop waits for the queues to empty. What is left is safe in the state folder. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);
    /** How long it then waits for the batches that are under way. The next start settles one that is left. */
    private static final Duration BATCH_LIMIT = Duration.ofSeconds(10);

    private final Config config;
    private final Server server;
    private final @Nullable LocalState local;
    private final RollupKeepers rollups;
    private final Runners runners = new Runners(this::stop);
    private final List<Pipeline> fedByKafka = new ArrayList<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile @Nullable Inserts onDemand;
    private volatile @Nullable Traffic traffic;
    private volatile boolean started;

    /** There is no local state, and no gateway, if Kafka feeds all pipelines. */
    Service(Config config, Server server, @Nullable LocalState local, RollupKeepers rollups) {
        this.rollups = rollups;
        this.config = config;
        this.server = server;
        this.local = local;
    }

    /** Returns after {@link #stop}, or throws what ended a pipeline. */
    void run() throws IOException, InterruptedException {
        checkTables();
        if (local == null) readKafkaUntilStopped();
        else serve(local.folder(), local.queue());
        if (!runners.stop(BATCH_LIMIT))
            LOG.warn("ClickHouse or Kafka has not answered yet; the next start settles what is under way");
        if (local != null) {
            local.queue()
                    .backlog()
                    .forEach((name, messages) -> LOG.info(
                            "{}: keeping {} in the queue for the next start",
                            name,
                            Terminal.count(messages, "message")));
        }
        runners.rethrow();
        LOG.info("stopped");
    }

    void stop() {
        stopping.countDown();
    }

    @Override
    public Map<String, Activity> pipelines() {
        Map<String, Activity> all = new LinkedHashMap<>(runners.activities());
        Inserts inserts = onDemand;
        if (inserts != null) all.putAll(inserts.activities());
        return all;
    }

    @Override
    public Optional<LocalQueue.Usage> queueUsage() throws IOException {
        return local == null ? Optional.empty() : Optional.of(local.queue().usage());
    }

    @Override
    public Optional<String> transition() {
        if (stopping.getCount() == 0) return Optional.of("stopping");
        return started ? Optional.empty() : Optional.of("starting");
    }

    @Override
    public Optional<Traffic> traffic() {
        return Optional.ofNullable(traffic);
    }

    @Override
    public Map<String, String> failingRollups() {
        return rollups.failures();
    }

    private void checkTables() {
        try {
            for (PipelineConfig pipeline : config.pipelines()) {
                for (Finding finding :
                        Doctor.examine(pipeline.builder(server.db()).build().check()))
                    LOG.warn("{}: {}; see sluice doctor", finding.subject(), finding.problem());
            }
        } catch (ConnectionException e) {
            LOG.warn("{}; messages wait until it answers", e.getMessage());
        }
    }

    private void serve(StateFolder folder, LocalQueue queue) throws IOException, InterruptedException {
        List<PipelineConfig> fedByQueue = config.pipelines().stream()
                .filter(pipeline -> pipeline.kafka() == null)
                .toList();
        Set<String> names = fedByQueue.stream().map(PipelineConfig::name).collect(toCollection(LinkedHashSet::new));
        GatewayConfig http = config.gateway();
        queue.backlog().forEach((name, messages) -> {
            if (!names.contains(name) && !(http.takesInserts() && Inserts.ownsQueue(name)))
                LOG.warn("the queue {} holds {}, and no pipeline reads it", name, Terminal.count(messages, "message"));
        });
        try (Inserts inserts =
                        http.takesInserts() ? new Inserts(folder, queue, server::builder, http.inserts()) : null;
                Gateway gateway = Gateway.start(http.options(), queue, names, inserts)) {
            onDemand = inserts;
            if (inserts != null) traffic = gateway.traffic();
            for (PipelineConfig each : fedByQueue) {
                runners.start(
                        each.name(),
                        each.builder(server.newClient()).build(),
                        pipeline -> pipeline.run(queue.source(each.name())));
            }
            String url = (http.options().tls() == null ? "http://" : "https://")
                    + http.options().listen().getHostString() + ":" + gateway.port();
            if (!names.isEmpty()) LOG.info("listening on {}/pipelines/ for {}", url, names);
            if (inserts != null) LOG.info("listening on {}/ for ClickHouse's clients", url);
            readKafkaUntilStopped();
        }
        names.forEach(name -> queue.source(name).end());
        runners.drain(DRAIN_LIMIT);
    }

    private void readKafkaUntilStopped() throws InterruptedException {
        for (PipelineConfig each : config.pipelines()) {
            KafkaConfig kafka = each.kafka();
            if (kafka == null) continue;
            LOG.info("{}: reading {}", each.name(), kafka.options());
            for (KafkaOptions member : kafka.members()) {
                ClickHouse db = server.newClient();
                fedByKafka.add(each.builder(db).build());
                runners.start(each.name(), fedByKafka.getLast(), pipeline -> {
                    try (var source = KafkaSource.open(member, db, each.table().toString())) {
                        pipeline.run(source);
                    }
                });
            }
        }
        started = true;
        stopping.await();
        LOG.info("stopping");
        fedByKafka.forEach(Pipeline::stop);
    }
}
