package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.letters.Filter;
import dev.sluice.pipeline.letters.Letters;
import dev.sluice.pipeline.source.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ReplayTest extends OnServer {
    private static final int GOOD = 6;

    /** The table refuses every odd id until it is mended. */
    @BeforeEach
    void createTable() {
        createSafe(
                "(id UInt32, p UInt32, CONSTRAINT c CHECK id % 2 = 0) ENGINE = MergeTree PARTITION BY p ORDER BY id");
    }

    private void mend() {
        db.execute("ALTER TABLE t DROP CONSTRAINT c");
    }

    private void loadAndMend(int good) throws InterruptedException {
        List<String> messages = new ArrayList<>(rows(good, 3));
        messages.add(good / 2, "broken");
        load(ListSource.of(messages));
        mend();
    }

    private Letters letters() {
        return Letters.of(db).orElseThrow();
    }

    private List<Summary> replay(Pipeline.Builder pipeline, Filter filter) throws InterruptedException {
        return letters().replay(letters().origins(Filter.ALL).getFirst(), filter, pipeline, null);
    }

    private List<Summary> replay() throws InterruptedException {
        return replay(pipeline(), Filter.ALL);
    }

    private static BatchLimits batchesOf(int rows) {
        return new BatchLimits(rows, 1 << 20, Duration.ofHours(1));
    }

    private void assertReplayed(int good) {
        assertThat(ids()).isEqualTo(upTo(good));
        assertThat(deadLetters()).extracting(DeadLetter::message).containsExactly("broken");
    }

    @Test
    void storesEachMessageOnceAndKeepsOneLetterOfOneThatFailsAgain() throws InterruptedException {
        loadAndMend(GOOD);
        String position =
                letters().newest(Filter.ALL.reason("json"), 9, 9).getFirst().position();

        assertThat(replay()).extracting(Summary::rows).containsExactly(3L);
        assertThat(replay()).extracting(Summary::rows).containsExactly(0L);

        assertReplayed(GOOD);
        assertThat(deadLetters().getFirst().position()).isEqualTo(position);
    }

    @Test
    void lettersThatShareAPlaceAreAllStored() throws InterruptedException {
        load(ListSource.of(List.of("{\"id\":1}")));
        load(ListSource.of(List.of("{\"id\":3}")));
        mend();

        replay();

        assertThat(ids()).containsExactly(1, 3);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void readsManyLettersAndLargeOnesPageByPage() throws InterruptedException {
        loadAndMend(0);
        db.execute("""
                INSERT INTO sluice_dead_letters (pipeline, `table`, message, batch, source, source_offset)
                SELECT 't', 't', concat('{"id":', toString(number), repeat(' ', if(number < 30, 900000, 0)), '}'), number % 7,
                    if(number < 110000, 'a', 'b'), number * 3
                FROM numbers(120000)""");

        replay();

        assertReplayed(120_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRemovedLetterStillCountsWhenItsBatchIsSettled(boolean replayed) throws InterruptedException {
        db.execute("ALTER TABLE t DROP CONSTRAINT c, ADD COLUMN n UInt8");
        var source = ListSource.of(List.of("{\"id\":0}", "{\"id\":1,\"n\":300}"));
        crashAfterLanding(source);
        // As if the crash had come between the dead letters and the rows.
        db.execute("TRUNCATE TABLE t");
        db.execute("ALTER TABLE t MODIFY COLUMN n UInt16");
        if (replayed) replay();
        else assertThat(letters().drop(Filter.ALL)).isEqualTo(1);
        assertThat(deadLetters()).isEmpty();

        load(source);

        assertThat(ids()).isEqualTo(upTo(replayed ? 2 : 1));
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void anUnsureLetterStaysUnsureAndACutOneStaysAsItIs() throws InterruptedException {
        loadAndMend(2);
        db.execute("""
                INSERT INTO sluice_dead_letters (pipeline, `table`, unsure, reason, message, batch, source, source_offset) VALUES
                ('t', 't', true, 'unsure: why', 'junk', 1, 's', 1),
                ('t', 't', false, 'cut', concat('{"id":9}', repeat(repeat(' ', 1024), 32768)), 1, 's', 2)""");

        replay();

        assertThat(ids()).isEqualTo(upTo(2));
        assertThat(letters().newest(Filter.ALL.unsure(true), 9, 9))
                .singleElement()
                .satisfies(letter ->
                        assertThat(letter.reason()).startsWith("unsure: ").doesNotContain("why"));
        assertThat(letters().countOversized(Filter.ALL.reason("cut"))).isEqualTo(1);
    }

    @Test
    void aLetterWhoseEnvelopeIsGoneIsNotStored() throws InterruptedException {
        loadAndMend(GOOD);
        for (int i = 0; i < 2; i++)
            letters()
                    .replay(
                            letters().origins(Filter.ALL).getFirst(),
                            Filter.ALL,
                            pipeline(),
                            (p, o, b) -> Optional.empty());

        assertThat(ids()).containsExactly(0, 2, 4);
        assertThat(deadLetters())
                .hasSize(4)
                .allSatisfy(letter -> assertThat(letter.reason()).containsOnlyOnce("no longer has"));
    }

    @Test
    void filtersChooseWhatIsDropped() throws InterruptedException {
        loadAndMend(GOOD);
        Instant later = Instant.now().plusSeconds(60);
        for (Filter none : List.of(
                Filter.ALL.pipeline("t' OR '1"),
                Filter.ALL.table(TableName.parse("other.t")),
                Filter.ALL.reason("{x:String} \\"),
                Filter.ALL.since(later),
                Filter.ALL.unsure(true))) assertThat(letters().drop(none)).isZero();

        Filter some = Filter.ALL.pipeline("t").table(TableName.parse("t")).before(later);
        assertThat(letters().drop(some.position(deadLetters().getLast().position())))
                .isEqualTo(1);
        assertThat(letters().drop(some.reason("CONSTRAINT"))).isEqualTo(2);
        assertThat(deadLetters()).extracting(DeadLetter::message).containsExactly("broken");
    }

    /** Runs {@code action} once, before it decodes its message number {@code at}. */
    private record Interrupted(int at, Runnable action, AtomicInteger seen) implements Decoding {
        @Override
        public Decoder into(Rows rows) {
            Decoder json = Decoding.json(Map.of(), false).into(rows);
            return message -> {
                if (seen.incrementAndGet() == at) action.run();
                json.decode(message);
            };
        }

        @Override
        public String fingerprint() {
            return Decoding.json(Map.of(), false).fingerprint();
        }
    }

    @Test
    void aReplayThatStallsStoresNothingAfterAnotherHasTakenOver() throws InterruptedException {
        loadAndMend(GOOD);
        Runnable other = () -> {
            try {
                replay();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };

        assertThatThrownBy(
                        () -> replay(pipeline().decoding(new Interrupted(2, other, new AtomicInteger())), Filter.ALL))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("taken over");
        assertReplayed(GOOD);
    }

    @Test
    void aDropLeavesNoPartOfAnUnfinishedReplay() throws InterruptedException {
        loadAndMend(GOOD);
        var dying = new Interrupted(
                1,
                () -> {
                    throw new Crash();
                },
                new AtomicInteger());
        assertThatThrownBy(() -> replay(pipeline().decoding(dying), Filter.ALL)).hasStackTraceContaining("Crash");

        assertThatThrownBy(() -> letters().drop(Filter.ALL.reason("json"))).hasMessageContaining("unfinished");
        assertThat(letters().drop(Filter.ALL)).isEqualTo(4);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void replaysThatRaceStoreEachMessageOnce() throws Exception {
        loadAndMend(60);
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> runs = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                runs.add(threads.submit(() -> {
                    try (var own = ClickHouse.connect(database.url())) {
                        Letters letters = Letters.of(own).orElseThrow();
                        letters.replay(
                                letters.origins(Filter.ALL).getFirst(),
                                Filter.ALL,
                                pipeline(own).batch(batchesOf(2)),
                                null);
                    } catch (RefusedException e) {
                        assertThat(e).hasMessageContaining("taken over");
                    }
                    return null;
                }));
                Thread.sleep(i % 2 * 500L);
            }
            for (Future<?> run : runs) run.get();
        }
        assertReplayed(60);
    }

    /** Each run dies a little later than the last, until one gets through. */
    @Test
    void aReplayThatIsKilledAtAnyPointStoresEachMessageOnce() throws Exception {
        mend();
        boolean killed = true;
        for (int bytes = 0; killed; bytes += 6007) {
            db.execute("TRUNCATE TABLE t");
            db.execute("ALTER TABLE t ADD CONSTRAINT c CHECK id % 2 = 0");
            loadAndMend(GOOD);
            try (FaultProxy proxy = FaultProxy.to(engine.port());
                    ClickHouse doomed = ClickHouse.connect(database.url(proxy));
                    var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                Letters letters = Letters.of(doomed).orElseThrow();
                proxy.inject(FaultProxy.Fault.STALL, FaultProxy.Direction.TO_SERVER, bytes);
                Future<?> run = threads.submit(() -> letters.replay(
                        letters().origins(Filter.ALL).getFirst(),
                        Filter.ALL,
                        pipeline(doomed).batch(batchesOf(2)).giveUpAfter(Duration.ZERO),
                        null));
                await(() -> proxy.fired() || run.isDone());
                killed = proxy.fired();
                if (killed) proxy.close();
                else run.get();
            }
            replay();
            assertReplayed(GOOD);
            db.execute("TRUNCATE TABLE sluice_dead_letters");
        }
    }
}
