package dev.sluice.bench.kafka;

import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.CpuTime;
import dev.sluice.bench.Processes;
import dev.sluice.broker.Broker;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A broker and a ClickHouse, and the ways to load a topic of the one into the table {@code t} of the other. */
final class Stage implements AutoCloseable {
    private static final int PARTITIONS = 8;

    /** A loader at work. */
    interface Running extends AutoCloseable {
        /** The processor time of its own process so far, in seconds. */
        double cpu() throws IOException;

        @Override
        void close();
    }

    private final Scratch scratch = Scratch.create();
    private final Broker broker = Broker.start(scratch.dir().resolve("broker"), Map.of());
    final Engine engine =
            Engine.builder(scratch.dir().resolve("engine")).timeZone("UTC").start();
    final ClickHouse db = ClickHouse.connect(engine.url());
    private int groups;

    Stage() throws IOException, InterruptedException {}

    /** Makes a topic, and a producer that compresses with LZ4. */
    KafkaProducer<byte[], byte[]> producer(String topic, Duration linger)
            throws InterruptedException, ExecutionException {
        try (Admin admin = broker.admin()) {
            admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                    .all()
                    .get();
        }
        return new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.servers(),
                        "compression.type",
                        "lz4",
                        "batch.size",
                        256 << 10,
                        "linger.ms",
                        linger.toMillis()),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    /** Makes a topic with one message a record. */
    @SuppressWarnings("FutureReturnValueIgnored") // A record that is missing fails the count of rows.
    void fill(String topic, int records, Supplier<byte[]> messages)
            throws InterruptedException, ExecutionException, IOException {
        try (var producer = producer(topic, Duration.ofMillis(100))) {
            for (int i = 0; i < records; i++) producer.send(new ProducerRecord<>(topic, messages.get()));
        }
        new ProcessBuilder("sync").start().waitFor(); // Or the kernel would write the log out during the first run.
    }

    /** Sluice with its defaults, but for {@code more} lines of its pipeline's configuration. */
    Running sluice(String topic, String more) throws IOException {
        Bets.makeSafe(db, "t");
        db.execute("DROP TABLE IF EXISTS sluice_kafka_partitions"); // It would refuse to load the topic a second time.
        Path config = Files.writeString(
                scratch.dir().resolve("sluice.yaml"), """
                pipelines:
                  t:
                    table: t
                    kafka: { servers: "%s", topics: [%s], group: %s }
                    %s
                """.formatted(broker.servers(), topic, newGroup(), more));
        ProcessBuilder command = Processes.sluice("run", config.toString());
        command.environment().put("SLUICE_URL", engine.url());
        return start(command);
    }

    Running plainWorker(String topic, String format, int batchRows) throws IOException {
        var command = new ProcessBuilder(
                Processes.jdkTool("java"),
                "-Xms1g",
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                PlainWorker.class.getName(),
                broker.servers(),
                topic,
                newGroup(),
                "" + batchRows,
                "" + engine.httpPort(),
                format);
        command.environment().put("PASSWORD", engine.password());
        return start(command);
    }

    Running kafkaEngine(String topic, String columns) {
        db.execute("""
                CREATE TABLE queue (%s) ENGINE = Kafka SETTINGS kafka_broker_list = '%s', kafka_topic_list = '%s',
                    kafka_group_name = '%s', kafka_format = 'JSONEachRow', kafka_num_consumers = 2""".formatted(columns, broker.servers(), topic, newGroup()));
        db.execute("CREATE MATERIALIZED VIEW feed TO t AS SELECT * FROM queue");
        return new Running() {
            @Override
            public double cpu() {
                return 0;
            }

            @Override
            public void close() {
                db.execute("DROP TABLE queue SYNC");
                db.execute("DROP TABLE feed SYNC");
            }
        };
    }

    private String newGroup() {
        return "group" + groups++;
    }

    private Running start(ProcessBuilder command) throws IOException {
        Path log = scratch.dir().resolve("loader.log");
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        return new Running() {
            @Override
            public double cpu() throws IOException {
                if (!process.isAlive()) throw new IOException("the loader has ended: " + Files.readString(log));
                return CpuTime.of(process.pid());
            }

            @Override
            public void close() {
                process.destroy();
                process.onExit().join();
            }
        };
    }

    @Override
    public void close() throws IOException {
        db.close();
        engine.close();
        broker.close();
        scratch.close();
    }
}
