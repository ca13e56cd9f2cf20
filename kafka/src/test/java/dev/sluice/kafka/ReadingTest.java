package dev.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.EnvelopePart;
import dev.sluice.pipeline.source.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

/** What one worker makes of the things that a topic can hold. */
class ReadingTest extends OnKafka {
    @Test
    void sixtyFourPartitionsMakeOneInsertAFlush() throws Exception {
        createTopic(64);
        produce(0, 6400, 64);
        Worker worker = worker().inBatchesOf(6400).start();
        awaitRows(6400, worker);
        produce(6400, 12_800, 64);
        awaitRows(12_800, worker);

        assertThat(worker.stop().batches()).isEqualTo(2);
        db.execute("SYSTEM FLUSH LOGS query_log");
        assertThat(db.query("""
                                SELECT written_rows FROM system.query_log
                                WHERE query_kind = 'Insert' AND type != 'QueryStart' AND has(tables, currentDatabase() || '.t')""").list(Long.class)).containsExactly(6400L, 6400L);
        assertStoredOnce(12_800);
    }

    @Test
    void theLastRecordOfAQuietPartitionWaitsForNoOther() throws Exception {
        createTopic(2);
        Worker worker = worker().start();
        for (int id = 0; id < 2; id++) {
            produce(id, id + 1, 2);
            awaitRows(id + 1, worker);
        }
        assertStoredOnce(2);
    }

    @Test
    void tombstonesAreSkippedAndCountedEvenAWholeBatchOfThem() throws Exception {
        createTopic(1);
        send(Collections.nCopies(10, new ProducerRecord<>(topic, "key", null)));
        Worker worker = worker().inBatchesOf(5).start();
        awaitRows(0, worker);
        produce(0, 4, 1);
        send(List.of(new ProducerRecord<>(topic, "key", null)));
        awaitRows(4, worker);

        assertThat(worker.stop().tombstones()).isEqualTo(11);
        assertStoredOnce(4);
    }

    @Test
    void onlyCommittedRecordsAreStoredAndTheLagReachesZero() throws Exception {
        createTopic(1);
        Worker worker = worker().start();
        try (var producer = producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            for (int id : List.of(0, 100, 1, 101, 102)) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topic, row(id))).get();
                if (id < 100) producer.commitTransaction();
                else producer.abortTransaction();
            }
        }
        awaitRows(2, worker);

        assertThat(worker.stop().pausedBecause()).isNull();
        assertStoredOnce(2);
    }

    @Test
    void compactionBetweenATryAndItsRetryDoublesNothing() throws Exception {
        createTopic(new NewTopic(topic, 1, (short) 1)
                .configs(Map.of("cleanup.policy", "compact", "segment.ms", "100", "min.cleanable.dirty.ratio", "0")));
        produce(0, 12, 1);
        crashAfterLanding(12);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        // These replace the batch's first record and its last, which landed, and the record 4, which did not.
        send(List.of(
                new ProducerRecord<>(topic, "0", row(12)),
                new ProducerRecord<>(topic, "11", row(13)),
                new ProducerRecord<>(topic, "4", row(14))));
        await(() -> {
            send(List.of(new ProducerRecord<>(topic, "to roll the segment", null)));
            return !valuesInTheLog().contains(row(4));
        });

        assertThat(loadUntil(14).unsure()).isZero();
        assertThat(ids()).containsExactly(0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
    }

    private List<String> valuesInTheLog() throws IOException {
        List<String> values = new ArrayList<>();
        try (var reader = new Rereader(options())) {
            reader.read(
                    new Range(topic + "/0", 0, 15),
                    missing -> fail("%s are gone", missing),
                    message -> values.add(message.text()));
        }
        return values;
    }

    @Test
    void recordsThatExpandBeyondTheHeapAreReadAFewAtATime() throws Exception {
        createTopic(1);
        String padding = " ".repeat(900_000);
        try (var producer = producer(Map.of("compression.type", "zstd"))) {
            for (int id = 0; id < 700; id++)
                producer.send(new ProducerRecord<>(topic, "key", padding + row(id)))
                        .get();
        }
        crashAfterLanding(700);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        loadUntil(700);
        assertStoredOnce(700);
    }

    @Test
    void twoPipelinesOnOneTopicBothGetEveryRow() throws Exception {
        createTopic(4);
        createTable("u");
        produce(0, 100, 4);
        Worker other = worker(KafkaOptions.of(broker.servers(), group + "-u", topic))
                .into("u")
                .start();
        loadUntil(100);
        await(() -> other.summary().rows() == 100);

        assertStoredOnce(100);
        assertThat(ids("u")).isEqualTo(range(0, 100));
    }

    @Test
    void aPatternFindsTopicsThatAreMadeLater() throws Exception {
        Worker worker = worker(
                        quick(KafkaOptions.of(broker.servers(), group, Pattern.compile(topic + "\\.[ab]")), Map.of()))
                .start();
        await(() -> String.valueOf(worker.summary().pausedBecause()).startsWith("no topic matches"));
        int id = 0;
        for (String suffix : List.of(".a", ".ab", ".b")) {
            createTopic(new NewTopic(topic + suffix, 1, (short) 1));
            send(List.of(new ProducerRecord<>(topic + suffix, row(id++))));
        }
        awaitRows(2, worker);
        assertThat(ids()).containsExactly(0, 2);
        assertThat(worker.summary().pausedBecause()).isNull();
    }

    @Test
    void aMessageIsStoredWholeOrSetAsideWholeWithItsEnvelope() throws Exception {
        db.execute(
                "ALTER TABLE t ADD COLUMN source String, ADD COLUMN part Int32, ADD COLUMN at UInt64, ADD COLUMN ms Int64, ADD COLUMN k String, ADD COLUMN h String");
        createTopic(2);
        List<Header> headers = List.of(new RecordHeader("trace", "abc".getBytes(UTF_8)));
        send(Stream.of("[" + row(0) + "," + row(1) + "]", row(2) + "\n{\"id\":-1}", row(3) + "\n" + row(4))
                .map(text -> new ProducerRecord<>(topic, 1, 1_700_000_000_123L, "key", text, headers))
                .toList());
        Map<String, ColumnRule> rules = new HashMap<>();
        Map.of(
                        "source",
                        "topic",
                        "part",
                        "partition",
                        "at",
                        "offset",
                        "ms",
                        "timestamp",
                        "k",
                        "key",
                        "h",
                        "header:trace")
                .forEach((column, part) -> rules.put(column, ColumnRule.DEFAULT.withPart(EnvelopePart.parse(part))));
        awaitRows(
                4,
                worker().with(builder -> builder.decoding(Decoding.json(rules, false)))
                        .start());

        assertThat(db.query("SELECT concatWithSeparator(' ', id, source, part, at, ms, k, h) FROM t ORDER BY id")
                        .list(String.class))
                .isEqualTo(Stream.of("0 %s 1 0", "1 %s 1 0", "3 %s 1 2", "4 %s 1 2")
                        .map(text -> text.formatted(topic) + " 1700000000123 key abc")
                        .toList());
        assertThat(DeadLetters.newest(db, 10, 100))
                .extracting(DeadLetter::position)
                .containsExactly(topic + "/1@1");
    }
}
