package dev.sluice.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.Uuid;

/** One Kafka broker on 127.0.0.1, in a child process that has this one's class path. Its topics survive a kill. */
public final class Broker implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final Path dir;
    private final int port = freePort();
    private final String clusterId = Uuid.randomUuid().toString();
    private final List<String> javaOptions;
    private Process process;

    private Broker(Path dir, Map<String, String> settings, List<String> javaOptions)
            throws IOException, InterruptedException {
        this.dir = Files.createDirectories(dir);
        this.javaOptions = javaOptions;
        try (Writer file = Files.newBufferedWriter(dir.resolve("server.properties"))) {
            properties(settings).store(file, null);
        }
        process = launch();
    }

    /**
     * Starts a broker in an empty folder, and returns when it answers.
     *
     * @param settings more broker settings; {@code listeners} and {@code advertised.listeners} add to the plain listener
     */
    public static Broker start(Path dir, Map<String, String> settings, String... javaOptions)
            throws IOException, InterruptedException {
        return new Broker(dir, settings, List.of(javaOptions));
    }

    public static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The plain listener, as {@code host:port}. */
    public String servers() {
        return "127.0.0.1:" + port;
    }

    public long pid() {
        return process.pid();
    }

    /** Throws, with the end of its log, if it has ended. */
    public void checkAlive() throws IOException {
        if (process.isAlive()) return;
        String log = Files.readString(dir.resolve("broker.log"));
        throw new IOException("the broker has ended: " + log.substring(Math.max(0, log.length() - 3000)));
    }

    /** A client for making topics and the like, which the caller closes. */
    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", servers(), "reconnect.backoff.max.ms", "100"));
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public void restart() throws IOException, InterruptedException {
        kill();
        process = launch();
    }

    @Override
    public void close() {
        kill();
    }

    private Properties properties(Map<String, String> settings) {
        String controller = "127.0.0.1:" + freePort();
        var properties = new Properties();
        properties.put("process.roles", "broker,controller");
        properties.put("node.id", "1");
        properties.put("controller.quorum.voters", "1@" + controller);
        properties.put("controller.listener.names", "CONTROLLER");
        properties.put("listener.security.protocol.map", "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL");
        properties.put("log.dirs", dir.resolve("data").toString());
        properties.put("offsets.topic.replication.factor", "1");
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("group.initial.rebalance.delay.ms", "0");
        properties.put("group.min.session.timeout.ms", "500");
        // A killed broker may register again only once its old session has ended.
        properties.put("broker.session.timeout.ms", "3000");
        properties.put("broker.heartbeat.interval.ms", "300");
        properties.put("log.cleaner.dedupe.buffer.size", "4000000");
        properties.putAll(settings);
        String plain = "PLAINTEXT://" + servers();
        properties.merge("listeners", plain + ",CONTROLLER://" + controller, (given, own) -> own + "," + given);
        properties.merge("advertised.listeners", plain, (given, own) -> own + "," + given);
        return properties;
    }

    private Process launch() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-XX:+UseSerialGC"));
        command.addAll(javaOptions);
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                BrokerMain.class.getName(),
                dir.resolve("server.properties").toString(),
                clusterId));
        Path log = dir.resolve("broker.log");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        try (Admin admin = admin()) {
            while (child.isAlive() && System.nanoTime() - deadline < 0) {
                if (answers(admin)) return child;
                Thread.sleep(100);
            }
        }
        child.destroyForcibly();
        throw new IOException("the broker did not start: " + Files.readString(log));
    }

    private static boolean answers(Admin admin) throws InterruptedException {
        try {
            var soon = new DescribeClusterOptions().timeoutMs(1000);
            return !admin.describeCluster(soon).nodes().get().isEmpty();
        } catch (ExecutionException notYet) {
            return false;
        }
    }
}
