package dev.sluice.bench.kafka;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What a team would write for itself: a consumer, and the official client, at least once. */
final class PlainWorker {
    private PlainWorker() {}

    /** Takes the brokers, the topic, the group, the rows of a batch, the HTTP port and the format. The password is in the environment. */
    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        int batchRows = Integer.parseInt(arguments[3]);
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                arguments[0],
                "group.id",
                arguments[2],
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "max.poll.records",
                10_000);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                Client client = new Client.Builder()
                        .addEndpoint("http://127.0.0.1:" + arguments[4])
                        .setUsername("default")
                        .setPassword(System.getenv("PASSWORD"))
                        .serverSetting("async_insert", "0")
                        .build()) {
            consumer.subscribe(List.of(arguments[1]));
            var body = new ByteArrayOutputStream();
            for (int rows = 0; ; ) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
                for (ConsumerRecord<byte[], byte[]> record : records) {
                    body.writeBytes(record.value());
                    body.write('\n');
                }
                rows += records.count();
                if (rows == 0 || (rows < batchRows && !records.isEmpty())) continue;
                DataStreamWriter writer = out -> {
                    body.writeTo(out);
                    out.close();
                };
                client.insert("t", writer, ClickHouseFormat.valueOf(arguments[5]), new InsertSettings())
                        .get()
                        .close();
                consumer.commitSync();
                body.reset();
                rows = 0;
            }
        }
    }
}
