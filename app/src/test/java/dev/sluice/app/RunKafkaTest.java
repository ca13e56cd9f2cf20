package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.Broker;
import dev.sluice.pipeline.registry.MockRegistry;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RunKafkaTest extends CommandFixture {
    @Test
    void twoConsumersLoadAvroAndCsvAndKeepNothingOnDisk() throws Exception {
        try (Broker broker =
                        Broker.start(dir.resolve("broker"), Map.of("num.partitions", "4"), "-XX:TieredStopAtLevel=1");
                var registry = new MockRegistry();
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.servers()),
                        new StringSerializer(),
                        new ByteArraySerializer())) {
            int schema = registry.register(
                    "AVRO", "{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"id\",\"type\":\"int\"}]}");
            for (int id = 1; id <= 40; id++) {
                // Avro doubles a small number.
                producer.send(new ProducerRecord<>(
                                "avro", "key " + id, MockRegistry.frame(schema, new byte[] {(byte) (2 * id)})))
                        .get();
                producer.send(new ProducerRecord<>("csv", (40 + id + ",text").getBytes(UTF_8)))
                        .get();
            }
            write("sluice.yaml", """
                    admin: { listen: "127.0.0.1:0" }
                    pipelines:
                      a:
                        table: t
                        kafka: { servers: "%1$s", topics: [avro], consumers: 2, properties: { heartbeat.interval.ms: 100 } }
                        schema-registry: { url: "%2$s", timeout: 5s }
                        columns: { note: { from: key } }
                      b: { table: t, kafka: { servers: "%1$s", pattern: "c.v" }, format: CSV }
                    """.formatted(broker.servers(), registry.url()));
            assertThat(sluice("run", "--check").endsWith(0).out())
                    .contains("Kafka has csv", "the schema registry answers");
            Child service = sluice("run");
            var admin = AdminClient.of(service);
            service.await(
                    () -> ids().size() >= 80 && admin.metrics().contains("sluice_lag_messages{pipeline=\"a\"} 0.0"));
            assertThat(admin.pipeline("/flow/consumers").asInt()).isEqualTo(2);
            assertThat(admin.pipeline("/flow/rows").asInt()).isEqualTo(40);
            service.terminate().endsWith(0);
        }
        assertStoredOnce(80);
        assertThat(db.query("SELECT note FROM t WHERE id IN (7, 47) ORDER BY id")
                        .list(String.class))
                .containsExactly("key 7", "text");
        assertThat(dir.resolve("sluice-data")).doesNotExist();
    }

    @Test
    void aReplayFetchesKeysFromKafkaAndStoresNoRowWithoutItsKey() throws Exception {
        db.execute("ALTER TABLE t ADD CONSTRAINT c CHECK id = 1");
        try (Broker broker = Broker.start(dir.resolve("broker"), Map.of(), "-XX:TieredStopAtLevel=1");
                var admin = broker.admin();
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.servers()),
                        new StringSerializer(),
                        new StringSerializer())) {
            write("sluice.yaml", """
                    pipelines:
                      a: { table: t, kafka: { servers: "%s", topics: [in] }, columns: { note: { from: key } } }
                    """.formatted(broker.servers()));
            assertThat(sluice("run", "--check").endsWith(1).out()).contains("Kafka has no topic in");
            for (int id = 1; id <= 4; id++)
                producer.send(new ProducerRecord<>("in", 0, "key " + id, lines(id, id)))
                        .get();
            assertThat(sluice("run", "--check").endsWith(0).out()).contains("Kafka has in");
            assertThat(ids()).isEmpty();
            sluice("run").await(() -> ids().size() == 1).terminate().endsWith(0);
            admin.deleteRecords(Map.of(new TopicPartition("in", 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
            db.execute("ALTER TABLE t DROP CONSTRAINT c");

            sluice("dead-letters", "replay").endsWith(3);
        }
        assertThat(db.query("SELECT note FROM t ORDER BY id").list(String.class))
                .containsExactly("key 1", "key 3", "key 4");
        assertThat(deadLetters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("no longer has its key"));
    }
}
