package dev.sluice.pipeline.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalQueueTest {
    private static final long ROOMY = 1L << 30;
    /** It does not compress. */
    private static final String LARGE =
            new Random(1).ints(300_000, 'a', 'z').mapToObj(Character::toString).collect(joining());

    @TempDir
    Path dir;

    private StateFolder state;
    private LocalQueue queue;

    @BeforeEach
    void open() throws IOException {
        open(ROOMY);
    }

    private void open(long limit) throws IOException {
        state = StateFolder.open(dir);
        queue = state.queue(limit);
    }

    @AfterEach
    void close() throws IOException {
        queue.close();
        state.close();
    }

    @Test
    void keepsEachQueueInOrderAcrossARestart() throws Exception {
        put("a", null, "1", "", "3");
        put("b", null, "other");
        put("a", null);
        restart(ROOMY);
        put("a", null, "4");

        assertThat(queue.backlog()).isEqualTo(Map.of("a", 4L, "b", 1L));
        assertThat(undelivered("a")).containsExactly("1", "", "3", "4");
        assertThat(undelivered("b")).containsExactly("other");
    }

    @Test
    void givesTheSameMessagesForAnyRangeAfterAnyCheckpoint() throws Exception {
        var random = new Random(1);
        List<String> sent = new ArrayList<>();
        int delivered = 0;
        for (int round = 0; round < 40; round++) {
            String[] messages = IntStream.rangeClosed(0, random.nextInt(30))
                    .mapToObj(i -> (sent.size() + i) + "x".repeat(random.nextInt(1 << random.nextInt(19))))
                    .toArray(String[]::new);
            put("q", null, messages);
            Collections.addAll(sent, messages);
            delivered = random.nextInt(delivered, sent.size() + 1);
            deliver("q", delivered);
            if (round % 10 == 0) restart(ROOMY);

            int from = random.nextInt(delivered, sent.size() + 1);
            int to = random.nextInt(from, sent.size() + 1);
            List<String> again = new ArrayList<>();
            queue.source("q").reread(new Range("q", from, to), message -> {
                assertThat(message.offset()).isEqualTo(from + again.size());
                again.add(message.text());
            });
            assertThat(again).isEqualTo(sent.subList(from, to));
            assertThat(undelivered("q")).isEqualTo(sent.subList(delivered, sent.size()));
        }
    }

    @Test
    void aWaitingReaderGetsEveryThreadsParcelsWholeAndInOrder() throws Exception {
        int threads = 16;
        int parcels = 40;
        List<String> read = new ArrayList<>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            CompletableFuture<Void> writers = CompletableFuture.allOf(IntStream.range(0, threads)
                            .mapToObj(thread -> CompletableFuture.runAsync(
                                    () -> IntStream.range(0, parcels)
                                            .forEach(i ->
                                                    put("q", null, thread + ":" + i, "end of " + thread + ":" + i)),
                                    executor))
                            .toArray(CompletableFuture[]::new))
                    .whenComplete((result, failure) -> queue.source("q").end());
            QueueSource source = queue.source("q");
            while (!source.isExhausted()) {
                Message message = source.next(Duration.ofHours(1));
                if (message != null) read.add(message.text());
            }
            writers.join();
        }

        assertThat(read).hasSize(2 * threads * parcels);
        for (int i = 0; i < read.size(); i += 2) assertThat(read.get(i + 1)).isEqualTo("end of " + read.get(i));
        for (int thread = 0; thread < threads; thread++) {
            String prefix = thread + ":";
            assertThat(read.stream().filter(text -> text.startsWith(prefix)))
                    .isEqualTo(IntStream.range(0, parcels)
                            .mapToObj(i -> prefix + i)
                            .toList());
        }
    }

    @Test
    void whatIsOfferedDuringOneCommitSharesTheNext() throws Exception {
        close();
        List<CompletableFuture<Boolean>> answers = new ArrayList<>();
        try (var database = new Database(dir.resolve("sluice.db"));
                var held = new LocalQueue(database, dir, ROOMY)) {
            // Holding the database stands for a slow disk. Each key comes twice.
            database.read(() -> {
                for (int i = 0; i < 200; i++) answers.add(held.offer("q", parcel("m" + i / 2), "key" + i / 2));
                return assertThat(answers).noneMatch(CompletableFuture::isDone);
            });
            for (int i = 0; i < answers.size(); i++)
                assertThat(answers.get(i).join()).isEqualTo(i % 2 == 0);
            assertThat(database.read(() -> database.number("SELECT count(*) FROM entries")))
                    .isBetween(1L, 2L);
        }
        open();
        assertThat(undelivered("q"))
                .isEqualTo(IntStream.range(0, 100).mapToObj(i -> "m" + i).toList());
    }

    @Test
    void knowsARetryAfterDeliveryAndARestart() throws Exception {
        assertThat(put("q", "key", "1")).isTrue();
        deliver("q", 1);
        restart(ROOMY);

        assertThat(put("q", "key", "1")).isFalse();
        assertThat(put("other", "key", "1")).isTrue();
        assertThat(undelivered("q")).isEmpty();
    }

    @Test
    void refusesOtherMessagesUnderAUsedKey() throws Exception {
        put("q", "key", "1");

        assertThatThrownBy(() -> put("q", "key", "2")).hasCauseInstanceOf(KeyReusedException.class);
        assertThat(undelivered("q")).containsExactly("1");
    }

    @Test
    void forgetsAKeyAfterADay() throws Exception {
        put("q", "old", "1");
        put("q", "recent", "2");
        tamper("UPDATE request_keys SET expires = expires - 3600 * iif(key = 'old', 25, 23)");

        assertThat(put("q", "old", "1")).isTrue();
        assertThat(put("q", "recent", "2")).isFalse();
    }

    @Test
    void atItsLimitItRefusesWholeParcelsUntilSomeAreDelivered() throws Exception {
        restart(1 << 20);
        put("q", "first", LARGE, LARGE);

        assertThatThrownBy(() -> put("q", "second", LARGE, LARGE))
                .cause()
                .isInstanceOf(QueueFullException.class)
                .hasMessageContaining("limit of 1,048,576 bytes");
        assertThat(put("q", "first", LARGE, LARGE)).as("a retry needs no room").isFalse();
        assertThat(queue.backlog()).containsEntry("q", 2L);

        deliver("q", 1);
        deliver("q", 2);
        assertThat(put("q", "second", LARGE, LARGE))
                .as("a refused parcel has not used its key")
                .isTrue();
    }

    @Test
    void anEmptyQueueTakesOneParcelOverItsLimit() throws Exception {
        restart(1000);

        assertThat(put("q", null, LARGE)).isTrue();
        assertThatThrownBy(() -> put("q", null, "1")).hasCauseInstanceOf(QueueFullException.class);
    }

    @Test
    void givesItsSpaceBackAfterDelivery() throws Exception {
        for (int i = 0; i < 10; i++)
            put("q", null, Collections.nCopies(10, LARGE).toArray(String[]::new));
        put("q", null, "last");
        assertThat(bytesOnDisk()).isGreaterThan(100L * LARGE.length());

        deliver("q", 100);
        assertThat(bytesOnDisk()).isLessThan(1 << 20);
        assertThat(undelivered("q")).containsExactly("last");
    }

    @Test
    void shrinksAtItsStartWhatCouldNotBeShrunkBefore() throws Exception {
        put("q", null, Collections.nCopies(30, LARGE).toArray(String[]::new));
        tamper("DELETE FROM entries");

        assertThat(bytesOnDisk()).isLessThan(1 << 20);
        assertThat(dir.resolve("sluice.db-shm")).doesNotExist();
    }

    @Test
    void keepsAnAnnouncementWithItsMessages() throws Exception {
        put("q", null, "1", "2");
        var checkpoint = new Checkpoint("q", 1, "under way");
        queue.source("q").save(List.of(checkpoint));
        restart(ROOMY);

        assertThat(queue.source("q").checkpoints()).containsExactly(checkpoint);
        assertThat(undelivered("q")).containsExactly("2");
    }

    @Test
    void neverSkipsAMissingMessage() throws Exception {
        for (String text : List.of("1", "2", "3")) put("q", null, text);
        tamper("DELETE FROM entries WHERE last = 1");

        assertThatThrownBy(() -> undelivered("q"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void closingAnswersWhatIsOnOfferAndRefusesTheRest() {
        List<CompletableFuture<Boolean>> answers = Stream.generate(() -> queue.offer("q", parcel("1"), null))
                .limit(100)
                .toList();
        queue.close();

        assertThat(answers).allMatch(answer -> answer.getNow(false));
        assertThatThrownBy(() -> put("q", null, "late")).hasCauseInstanceOf(IOException.class);
    }

    private void restart(long limit) throws IOException {
        close();
        open(limit);
    }

    private void tamper(String sql) throws IOException {
        close();
        try (var database = new Database(dir.resolve("sluice.db"))) {
            database.transaction(() -> database.update(sql));
        }
        open();
    }

    private boolean put(String name, String key, String... messages) {
        return queue.offer(name, parcel(messages), key).join();
    }

    private static Parcel parcel(String... messages) {
        var parcel = new Parcel(0);
        for (String message : messages) parcel.add(message.getBytes(UTF_8), 0, message.length());
        return parcel;
    }

    private void deliver(String name, long offset) throws IOException {
        queue.source(name).save(List.of(new Checkpoint(name, offset, "")));
    }

    private List<String> undelivered(String name) throws Exception {
        QueueSource source = queue.source(name);
        source.seek(Map.of(name, source.checkpoints().getFirst().offset()));
        List<String> texts = new ArrayList<>();
        for (Message message = source.next(Duration.ZERO); message != null; message = source.next(Duration.ZERO))
            texts.add(message.text());
        return texts;
    }

    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.list(dir)) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    @Test
    void textTakesLessRoomThanItsSize() throws Exception {
        String[] rows = IntStream.range(0, 100_000)
                .mapToObj(id -> "{\"id\":" + id + ",\"note\":\"the same note as in all other rows\"}")
                .toArray(String[]::new);
        put("q", null, rows);
        restart(1 << 30);

        assertThat(bytesOnDisk()).isLessThan(parcel(rows).size() / 4);
        assertThat(undelivered("q")).isEqualTo(List.of(rows));
    }
}
