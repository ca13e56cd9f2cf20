package dev.sluice.kafka;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.Broker;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.Summary;
import dev.sluice.tables.Doctor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** A topic on a real broker, and a table {@code t} on the real engine that is safe to retry. */
@ExtendWith(ClickHouseExtension.class)
@Tag("slow")
abstract class OnKafka {
    static final int WINDOW = 20;
    private static final int TABLE_PARTITIONS = 3;
    private static final AtomicInteger TOPICS = new AtomicInteger();

    static Broker broker;
    static Admin admin;
    private static KafkaProducer<String, String> producer;

    final String topic = "topic" + TOPICS.incrementAndGet();
    final String group = "group-of-" + topic;
    ClickHouse db;
    String url;
    private final List<Worker> workers = new ArrayList<>();

    /** One broker serves the whole JVM, and ends with it. */
    @BeforeAll
    static void startBroker() throws Exception {
        if (broker != null) return;
        Path dir = Files.createTempDirectory(Path.of("target"), "broker");
        broker = Broker.start(dir, Map.of("log.cleaner.backoff.ms", "100"), "-XX:TieredStopAtLevel=1");
        admin = broker.admin();
        producer = producer(Map.of());
    }

    static KafkaProducer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", broker.servers());
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    @BeforeEach
    void connect(TestDatabase database) {
        url = database.url();
        db = ClickHouse.connect(url);
        createTable("t");
    }

    @AfterEach
    void disconnect() {
        workers.forEach(Worker::abandon);
        db.close();
    }

    void createTable(String name) {
        createTable(name, "");
    }

    void createTable(String name, String identity) {
        db.execute("CREATE TABLE " + name + " " + identity
                + " (id UInt32, p UInt32) ENGINE = MergeTree PARTITION BY p ORDER BY id");
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse(name))).forEach(doctor::fix);
        db.execute("ALTER TABLE " + name + " MODIFY SETTING non_replicated_deduplication_window = " + WINDOW);
    }

    void createTopic(int partitions) throws Exception {
        createTopic(new NewTopic(topic, partitions, (short) 1));
    }

    static void createTopic(NewTopic made) throws Exception {
        admin.createTopics(List.of(made)).all().get();
        Map<TopicPartition, OffsetSpec> all = new HashMap<>();
        for (int i = 0; i < made.numPartitions(); i++) all.put(new TopicPartition(made.name(), i), OffsetSpec.latest());
        await(() -> succeeds(admin.listOffsets(all).all()));
    }

    static boolean succeeds(KafkaFuture<?> request) throws InterruptedException {
        try {
            request.get();
            return true;
        } catch (ExecutionException notYet) {
            return false;
        }
    }

    static String row(int id) {
        return "{\"id\":" + id + ",\"p\":" + id % TABLE_PARTITIONS + "}";
    }

    /** Deals the rows with these ids out to the first partitions. */
    void produce(int from, int to, int partitions) throws Exception {
        send(IntStream.range(from, to)
                .mapToObj(id -> new ProducerRecord<>(topic, id % partitions, "" + id, row(id)))
                .toList());
    }

    static void send(List<ProducerRecord<String, String>> records) throws Exception {
        List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
        producer.flush();
        for (Future<RecordMetadata> each : sent) each.get();
    }

    KafkaOptions options() {
        return quick(KafkaOptions.of(broker.servers(), group, topic), Map.of());
    }

    static KafkaOptions quick(KafkaOptions options, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(
                Map.of("heartbeat.interval.ms", "100", "metadata.max.age.ms", "300", "fetch.max.wait.ms", "50"));
        properties.putAll(more);
        return options.withProperties(properties);
    }

    Worker worker() {
        return worker(options());
    }

    Worker worker(KafkaOptions options) {
        workers.add(new Worker(url, options));
        return workers.getLast();
    }

    /** Runs a worker until the table has this many rows, and the group has no lag. */
    Summary loadUntil(int rows) throws Exception {
        Worker worker = worker().start();
        awaitRows(rows, worker);
        return worker.stop();
    }

    void awaitRows(int rows, Worker... running) throws Exception {
        await(() -> {
            Stream.of(running).forEach(Worker::checkAlive);
            return db.query("SELECT count() FROM t").one(Long.class) >= rows && lag() == 0;
        });
    }

    /** Leaves one batch of so many messages announced and stored, with no acknowledgement and no trace in the query log. */
    void crashAfterLanding(int messages) {
        worker().inBatchesOf(messages).crashingBeforeAcknowledging().start().awaitCrash();
        forgetQueryLog();
    }

    void forgetQueryLog() {
        db.execute("SYSTEM FLUSH LOGS query_log");
        db.execute("TRUNCATE TABLE system.query_log");
    }

    /** Other writers push every token out of the window. Their rows are removed again. */
    void overflowWindow() {
        db.execute("INSERT INTO t SELECT 0, 100 + number FROM numbers(" + (WINDOW + 1) + ")");
        db.execute("DELETE FROM t WHERE p >= 100");
    }

    Map<TopicPartition, OffsetAndMetadata> committed() throws Exception {
        return admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
    }

    /** As kafka-consumer-groups shows it. */
    long lag() throws Exception {
        Map<TopicPartition, OffsetAndMetadata> committed = committed();
        if (committed.isEmpty()) return Long.MAX_VALUE;
        var ends = admin.listOffsets(
                committed.keySet().stream().collect(toMap(each -> each, each -> OffsetSpec.latest())));
        long lag = 0;
        for (var commit : committed.entrySet()) {
            if (!succeeds(ends.partitionResult(commit.getKey()))) return Long.MAX_VALUE;
            lag += Math.abs(ends.partitionResult(commit.getKey()).get().offset()
                    - commit.getValue().offset());
        }
        return lag;
    }

    List<Integer> ids() {
        return ids("t");
    }

    List<Integer> ids(String table) {
        return db.query("SELECT id FROM " + table + " ORDER BY id").list(Integer.class);
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    void assertStoredOnce(int rows) {
        assertThat(ids()).isEqualTo(range(0, rows));
        assertThat(DeadLetters.newest(db, 10, 100)).isEmpty();
    }

    static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadline)
                    .as("nanoseconds past the limit")
                    .isNegative();
            Thread.sleep(25);
        }
    }
}
