package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These tables come from the server, because it rewrites each clause before Sluice sees it. */
class TableTest extends ServerFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MergeTree ORDER BY id                                                                 | 0    |
            MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100              | 100  |
            SummingMergeTree(ver) ORDER BY id SETTINGS non_replicated_deduplication_window = '7'  | 7    |
            MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 1e3              | 1000 |
            MergeTree ORDER BY (non_replicated_deduplication_window, id)                          | 0    |
            MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = '2k'             | 2    |
            ReplacingMergeTree ORDER BY (id, ver)                                                 | 0    |
            ReplacingMergeTree() ORDER BY id                                                      | 0    |
            ReplacingMergeTree(ver) ORDER BY id                                                   | 0    | ver
            ReplacingMergeTree(`odd ver`, gone) ORDER BY id                                       | 0    | odd ver
            Memory                                                                                | 0    |
            """)
    void readsTheEngineClause(String engine, long window, String version) {
        run(
                "CREATE TABLE t (id UInt8, ver UInt8, `odd ver` UInt8, gone UInt8, non_replicated_deduplication_window UInt8) ENGINE = "
                        + engine);
        Table table = describe("t");
        assertThat(table.window()).isEqualTo(window);
        assertThat(table.versionColumn().orElse(null)).isEqualTo(version);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UInt8 DEFAULT 1                                          | false | false
            String DEFAULT 'now()'                                   | false | false
            String DEFAULT concat('a', toString(id))                 | false | false
            Date DEFAULT toDate(toStartOfMonth(toDateTime(id)))      | false | false
            UInt8 DEFAULT if(id IN (1, 2), CAST(id AS UInt8), 0)     | false | false
            DateTime DEFAULT now()                                   | true  | true
            DateTime DEFAULT NOW()                                   | true  | true
            DateTime DEFAULT CURRENT_TIMESTAMP                       | true  | false
            Date DEFAULT toDate(now)                                 | true  | false
            Array(UInt32) DEFAULT arrayMap(rand, [id])               | true  | false
            DateTime DEFAULT current_timestamp()                     | true  | true
            DateTime64(3) MATERIALIZED now64(3, 'UTC')               | true  | true
            Date DEFAULT toDate(now() - INTERVAL 1 DAY)              | true  | true
            Date DEFAULT today()                                     | true  | true
            DateTime DEFAULT now() + id                              | true  | false
            DateTime DEFAULT now() + `1st`                           | true  | false
            DateTime DEFAULT nowInBlock()                            | true  | false
            UInt32 DEFAULT rand() % 4                                | true  | false
            UUID DEFAULT generateUUIDv4()                            | true  | false
            """)
    void knowsWhichDefaultsVary(String definition, boolean varies, boolean onlyTheClock) {
        run("CREATE TABLE t (id UInt32, `1st` UInt8, c " + definition + ")" + PLAIN);
        TableColumn column = describe("t").columns().getLast();
        assertThat(column.varies()).as(column.expression()).isEqualTo(varies);
        assertThat(column.readsOnlyTheClock()).as(column.expression()).isEqualTo(onlyTheClock);
    }

    @Test
    void aKeyVariesOnlyThroughColumnsThatTheServerComputes() {
        run("""
                CREATE TABLE t (id UInt8, at DateTime DEFAULT now(), day Date MATERIALIZED toDate(at), toYYYYMM UInt32 DEFAULT rand())
                ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id""");
        Table table = describe("t");
        assertThat(table.inputsOf(table.partitionKey(), TableColumn::isComputed))
                .extracting(TableColumn::name)
                .containsExactly("day", "at");
        assertThat(table.inputsOf(table.partitionKey(), column -> false))
                .extracting(TableColumn::name)
                .containsExactly("day");
        assertThat(table.varies(table.partitionKey(), TableColumn::isComputed)).isTrue();
        assertThat(table.varies(table.partitionKey(), column -> !column.isWritable()))
                .isFalse();
        assertThat(table.varies(table.sortingKey(), TableColumn::isComputed)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT id * 2 AS x, count(*) AS c FROM t GROUP BY x        | false
            SELECT (id + 1) * id AS x FROM t                           | false
            SELECT r FROM t                                            | true
            SELECT t.r FROM t                                          | true
            SELECT * FROM t                                            | true
            SELECT t.* FROM t                                          | true
            SELECT DISTINCT * FROM t                                   | true
            SELECT cityHash64(*) AS x FROM t                           | true
            SELECT COLUMNS('^r') FROM t                                | true
            SELECT pair.x AS x FROM t                                  | true
            SELECT `pair.x` AS x FROM t                                | true
            SELECT t.n.a AS x FROM t                                   | true
            SELECT id FROM t ARRAY JOIN n                              | true
            """)
    void findsEveryVaryingColumnThatAViewReads(String query, boolean varies) {
        run(
                "CREATE TABLE t (id UInt8, r UInt32 DEFAULT rand(), pair Tuple(x UInt32) DEFAULT tuple(rand()), `n.a` Array(UInt32) DEFAULT [rand()]) ENGINE = Null",
                "CREATE MATERIALIZED VIEW v ENGINE = Null AS " + query);
        Table table = describe("t");
        assertThat(table.varies(table.views().getFirst().query(), TableColumn::isComputed))
                .isEqualTo(varies);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT toDate(id) AS day, sumState(id) AS s, count() AS c FROM t GROUP BY day  | false
            SELECT id FROM (SELECT id FROM t) WHERE id IN (1.5, 2) AND id > 0              | false
            SELECT x, ' JOIN ' AS s FROM t LEFT ARRAY JOIN [id] AS x                       | false
            SELECT id, now() AS at FROM t                                                  | true
            SELECT id, current_date AS day FROM t                                          | true
            SELECT id, rate FROM t JOIN rates USING id                                     | true
            SELECT rate FROM t AS a, rates AS b                                            | true
            SELECT id FROM t WHERE (id, id) IN rates                                       | true
            SELECT id FROM t WHERE id IN (SELECT id FROM rates)                            | true
            SELECT (SELECT max(rate) FROM rates) AS x, id FROM t                           | true
            """)
    void knowsWhichViewsVary(String query, boolean varies) {
        run(
                "CREATE TABLE t (id UInt8) ENGINE = Null",
                "CREATE TABLE rates (id UInt8, rate UInt8) ENGINE = Memory",
                "CREATE MATERIALIZED VIEW v ENGINE = Null AS " + query);
        View view = describe("t").views().getFirst();
        assertThat(view.varies()).as(view.query()).isEqualTo(varies);
    }
}
