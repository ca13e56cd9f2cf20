package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.Broker;
import dev.sluice.pipeline.source.RefusedException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SASL over TLS, on a broker of its own. */
class SecurityTest extends OnKafka {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @Test
    void theRightPasswordLoadsAndAWrongOneIsNamed(@TempDir Path dir) throws Exception {
        String keys = dir.resolve("broker.p12").toString();
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys,
                        "-storepass",
                        "changeit")
                .start();
        assertThat(keytool.waitFor()).isZero();
        String address = "127.0.0.1:" + Broker.freePort();
        Map<String, String> settings = Map.of(
                "listeners",
                "SASL_SSL://" + address,
                "advertised.listeners",
                "SASL_SSL://" + address,
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                LOGIN + "user_app=\"right\";",
                "ssl.keystore.location",
                keys,
                "ssl.keystore.password",
                "changeit");
        try (Broker secure = Broker.start(dir.resolve("broker"), settings, "-XX:TieredStopAtLevel=1");
                var producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", secure.servers()),
                        new StringSerializer(),
                        new StringSerializer())) {
            producer.send(new ProducerRecord<>(topic, row(0))).get();
            Function<String, KafkaOptions> login = password -> KafkaOptions.of(address, group, topic)
                    .withProperties(Map.of(
                            "security.protocol", "SASL_SSL",
                            "sasl.mechanism", "PLAIN",
                            "sasl.jaas.config", LOGIN + "username=\"app\" password=\"" + password + "\";",
                            "ssl.truststore.location", keys,
                            "ssl.truststore.password", "changeit"));

            assertThat(worker(login.apply("hunter2")).start().failure())
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("Invalid username or password")
                    .hasMessageNotContaining("hunter2");
            // Kafka's own message would quote what it cannot parse.
            assertThat(worker(login.apply("a\" hunter2 \"b")).start().failure())
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("sasl.jaas.config")
                    .hasMessageNotContaining("hunter2");

            Worker worker = worker(login.apply("right")).start();
            await(() -> worker.summary().rows() == 1);
            worker.stop();
            assertStoredOnce(1);
        }
    }
}
