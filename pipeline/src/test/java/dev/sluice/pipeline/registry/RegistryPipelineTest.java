package dev.sluice.pipeline.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.EnvelopePart;
import dev.sluice.pipeline.decode.FixedSource;
import dev.sluice.pipeline.decode.TestRecord;
import dev.sluice.pipeline.source.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ClickHouseExtension.class)
class RegistryPipelineTest {
    @Test
    void anOutageIsAPauseAndGarbageIsADeadLetter(TestDatabase database) throws Exception {
        try (var mock = new MockRegistry();
                var db = ClickHouse.connect(database.url())) {
            db.execute(
                    "CREATE TABLE bets (id Int8, amount Decimal(9, 2) DEFAULT id * 10, at UInt8) ENGINE = MergeTree ORDER BY id"
                            + " SETTINGS non_replicated_deduplication_window = 100");
            mock.register("AVRO", AvroTest.recordOf("id int"));
            mock.register(
                    "AVRO",
                    AvroTest.recordOf(
                            "amount {'type':'bytes','logicalType':'decimal','precision':4,'scale':2}", "id long"));
            List<Message> messages = new ArrayList<>();
            for (String words : List.of("0000000001 #1", "0000000063 #2", "0000000002 #1 7d #3", "0000000001 #4 00"))
                messages.add(new TestRecord(messages.size(), 0, null, List.of(), AvroTest.bytes(words)));
            Pipeline pipeline = Pipeline.builder(db, "bets")
                    .decoding(SchemaRegistry.at(mock.url())
                            .lag(Duration.ofMillis(100))
                            .build()
                            .decoding(Map.of("at", ColumnRule.DEFAULT.withPart(EnvelopePart.OFFSET)), false))
                    .build();

            mock.setFailing(true);
            var run = new FutureTask<>(() -> pipeline.run(new FixedSource(messages)));
            Thread.startVirtualThread(run);
            while (pipeline.summary().pausedBecause() == null && !run.isDone()) Thread.sleep(5);
            assertThat(pipeline.summary().pausedBecause()).contains("schema registry", "status 500");
            mock.setFailing(false);

            assertThat(run.get().rows()).isEqualTo(2);
            assertThat(db.query("SELECT toString((id, amount, at)) FROM bets ORDER BY id")
                            .list(String.class))
                    .containsExactly("(1,10,0)", "(3,1.25,2)");
            assertThat(db.query("SELECT reason FROM sluice_dead_letters").list(String.class))
                    .containsExactlyInAnyOrder(
                            "the schema 99 is not in the registry",
                            "not valid Avro of the schema 1: the value ends after 1 of 2 bytes");
        }
    }
}
