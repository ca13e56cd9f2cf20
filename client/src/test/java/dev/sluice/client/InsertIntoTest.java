package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The forms that an insert's rows can take, and its options. */
class InsertIntoTest extends ServerFixture {
    private static final String COLUMNS = "id UInt32, s String DEFAULT 'bar'";
    private static final String KILOBYTE = "x".repeat(1024);

    record Item(long id, String s) {}

    record Id(long id) {}

    private static Arguments way(String name, Consumer<InsertInto> insert) {
        return arguments(name, insert);
    }

    static Stream<Arguments> ways() {
        return Stream.of(
                way("records", into -> into.insert(List.of(new Id(1), new Id(2)))),
                way(
                        "a stream",
                        into -> into.insert(Stream.of(new Id(1), new Id(2)).parallel())),
                way("all columns", into -> into.insert(List.of(new Object[] {1, "bar"}, List.of(2, "bar")))),
                way(
                        "named columns",
                        into -> into.columns("s", "id").insert(List.of(List.of("bar", 1), List.of("bar", 2)))),
                way("longs", into -> into.insertColumns(Map.of("id", new long[] {1, 2}))),
                way("doubles", into -> into.insertColumns(Map.of("id", new double[] {1, 2}))),
                way(
                        "bytes, a list",
                        into -> into.insertColumns(Map.of("id", new byte[] {1, 2}, "s", List.of("bar", "bar")))),
                way("async", into -> into.async().insert(List.of(new Id(1), new Id(2)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ways")
    void storesTheRowsAndDefaultsTheRest(String name, Consumer<InsertInto> insert) {
        String table = table(COLUMNS);
        insert.accept(db.into(table));
        assertThat(db.query("SELECT * FROM " + table).list(Item.class))
                .containsExactly(new Item(1, "bar"), new Item(2, "bar"));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                way(
                        "row 2, column s: null does not fit String",
                        into -> into.insert(Stream.of(new Item(1, ""), new Item(2, null)))),
                way("row 1, column s: null does not fit String", into -> into.insert(List.of(Arrays.asList(1, null)))),
                way(
                        "row 1, column s: null does not fit String",
                        into -> into.insertColumns(Map.of("s", new String[] {null}))),
                way("row 2, column id: -1 is out of range", into -> into.insert(List.of(new Id(1), new Id(-1)))),
                way(
                        "row 2, column id: -1 is out of range",
                        into -> into.insertColumns(Map.of("id", new int[] {1, -1}))),
                way("half of a surrogate pair", into -> into.insert(List.of(new Item(1, "\ud83d")))),
                way("row 1 has 1 values for the columns [id, s]", into -> into.insert(List.of(List.of(1)))),
                way("row 2 is null", into -> into.insert(Arrays.asList(new Id(1), null))),
                way("row 1 is a String, not a record", into -> into.insert(List.of("a"))),
                way("is for positional rows", into -> into.columns("id").insert(List.of(new Id(1)))),
                way("values, but column", into -> into.insertColumns(Map.of("id", new int[1], "s", List.of()))),
                way("column id needs an array", into -> into.insertColumns(Map.of("id", 1))),
                way("pins insert_deduplication_token", into -> into.setting("insert_deduplication_token", "a")),
                way("is set by async()", into -> into.setting("async_insert", 1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void aMistakeIsNamedAndCostsNeitherRowsNorTheConnection(String reason, Consumer<InsertInto> insert) {
        String table = table(COLUMNS);
        try (Session session = db.session()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> insert.accept(session.into(table)))
                    .withMessageContaining(reason);
            assertThat(session.query("SELECT count() FROM " + table).one(Long.class))
                    .isZero();
        }
    }

    @Test
    void copiesTheBlocksOfAResult() {
        String table = table(COLUMNS);
        try (Result result =
                db.query("SELECT number::UInt32 AS id FROM numbers(3)").blocks()) {
            db.into(table).insert(result.next());
        }
        assertThat(count(table + " WHERE s = 'bar'")).isEqualTo(3);
        try (Result result = db.query("SELECT number AS id FROM numbers(3)").blocks()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> db.into(table).insert(result.next()))
                    .withMessageContaining("not (`id` UInt64)");
        }
    }

    static Stream<Arguments> options() {
        return Stream.of(
                arguments((UnaryOperator<InsertInto>) into -> into, "async_insert", "false"),
                arguments((UnaryOperator<InsertInto>) InsertInto::async, "async_insert", "true"),
                arguments(
                        (UnaryOperator<InsertInto>)
                                into -> into.asyncWithoutWaiting().async(),
                        "wait_for_async_insert",
                        "true"),
                arguments(
                        (UnaryOperator<InsertInto>) InsertInto::asyncWithoutWaiting, "wait_for_async_insert", "false"),
                arguments((UnaryOperator<InsertInto>) into -> into.setting("log_comment", "a"), "log_comment", "a"));
    }

    /** The engine has no queue for asynchronous inserts, so only the settings show. */
    @ParameterizedTest(name = "{1} {2}")
    @MethodSource("options")
    void optionsReachTheServer(UnaryOperator<InsertInto> option, String setting, String value) {
        String table = table("id UInt32, s String DEFAULT toString(getSetting('" + setting + "'))");
        option.apply(db.into(table)).insert(List.of(new Id(1)));
        assertThat(db.query("SELECT s FROM " + table).one(String.class)).isEqualTo(value);
    }

    @Test
    void anInsertWaitsForATableThatQueuesItsRows() {
        db.execute("""
                CREATE TABLE queued (id UInt32, waits Bool DEFAULT getSetting('wait_for_async_insert'))
                ENGINE = MergeTree ORDER BY id SETTINGS async_insert = 1""");
        try (Session session = db.session()) {
            session.execute("SET wait_for_async_insert = 0");
            session.insert("queued", List.of(new Id(1)));
        }
        assertThat(count("queued WHERE waits")).isOne();
    }

    @Test
    void aStreamOfSeveralBlocksIsStoredWhole() {
        String table = table(COLUMNS);
        db.insert(table, kilobytes(20_000));
        assertThat(db.query("SELECT [count(), uniqExact(id)]::Array(UInt16) FROM " + table)
                        .one(Object.class))
                .isEqualTo(List.of(20_000, 20_000));
    }

    @Test
    @Tag("slow")
    void aStreamMayBeLargerThanTheHeap() {
        db.execute("CREATE TABLE sink (" + COLUMNS + ") ENGINE = Null");
        db.execute("CREATE MATERIALIZED VIEW seen ENGINE = Memory AS SELECT sum(length(s)) AS bytes FROM sink");
        long rows = 2 * Runtime.getRuntime().maxMemory() / 1024;
        db.insert("sink", Stream.of(rows).flatMap(InsertIntoTest::kilobytes));
        assertThat(db.query("SELECT sum(bytes) FROM seen").one(Long.class)).isEqualTo(rows * 1024);
    }

    @Test
    void aBadRowAfterASentBlockSaysThatEarlierRowsMayBeStored() {
        String table = table(COLUMNS);
        assertThatExceptionOfType(UnknownOutcomeException.class)
                .isThrownBy(() -> db.insert(table, Stream.concat(kilobytes(10_000), Stream.of(new Item(-1, "")))))
                .withMessageContainingAll("may be stored", "row 10001, column id")
                .withCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aStreamThatSkipsRefusedRowsIsStillSentInBlocks() {
        String table = table(COLUMNS);
        db.insert(table, afterRefusedRows(kilobytes(9000)));
        assertThat(count("(SELECT DISTINCT id FROM " + table + ")"))
                .isEqualTo(count(table))
                .isEqualTo(9000);
        // A failure tells how many rows had been sent, and 8 MiB are about 8,100 of these.
        Stream<Item> failing = Stream.concat(afterRefusedRows(kilobytes(9000)), Stream.of(new Item(-1, "")));
        assertThatExceptionOfType(UnknownOutcomeException.class)
                .isThrownBy(() -> db.insert(table, failing))
                .withMessageMatching("(?s).*\\b81\\d\\d rows.*");
    }

    private static Stream<Item> afterRefusedRows(Stream<Item> items) {
        return items.mapMulti((item, insert) -> {
            assertThatIllegalArgumentException().isThrownBy(() -> insert.accept(new Item(item.id, null)));
            insert.accept(item);
        });
    }

    @Test
    void theRowsOfAResultAreRefusedWithAdvice() {
        List<Row> rows = db.query("SELECT 1 AS id").list(Row.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.insert(table(COLUMNS), rows))
                .withMessageContainingAll("row 1 is a Row", "records", "blocks()");
    }

    @Test
    void aCollectionIsCheckedWholeHoweverLarge() {
        String table = table(COLUMNS);
        List<Item> rows =
                Stream.concat(kilobytes(10_000), Stream.of(new Item(-1, ""))).toList();
        assertThatIllegalArgumentException().isThrownBy(() -> db.insert(table, rows));
        db.insert(table, rows.subList(0, 1));
        assertThat(count(table)).isOne();
    }

    private static Stream<Item> kilobytes(long count) {
        return LongStream.range(0, count).mapToObj(id -> new Item(id, KILOBYTE));
    }

    @Test
    void anErrorInAStreamThatHasSentABlockLeavesTheOutcomeUnknown() {
        var closed = new AtomicBoolean();
        Stream<List<String>> rows = IntStream.range(0, 30)
                .mapToObj(i -> {
                    if (i == 29) throw new AssertionError("broken");
                    return List.of("x".repeat(1 << 20));
                })
                .onClose(() -> closed.set(true));
        assertThatThrownBy(() -> db.insert(table("s String"), rows))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasCauseInstanceOf(AssertionError.class);
        assertThat(closed).isTrue();
    }

    @Test
    void aPinnedSettingIsRefusedUnderItsOlderName() {
        assertThatThrownBy(() -> db.into("t").setting("insert_distributed_sync", 0))
                .hasMessageContaining("pins");
    }
}
