package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.LowCardinalityColumn;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LowCardinalityTest extends ServerFixture {
    @ParameterizedTest
    @ValueSource(ints = {253, 254, 255, 256, 300, 65_534, 65_535, 65_536, 70_000})
    void everyRowKeepsItsValueAtEachIndexWidth(int distinct) {
        String table = table("i UInt32, v LowCardinality(String), n LowCardinality(Nullable(String))");
        try (Insert insert = db.query("INSERT INTO " + table + " VALUES").openInsert()) {
            for (int i = 0; i < distinct; i++) insert.sample().append(i, "v" + i, i == 1 ? null : "v" + i);
            insert.send(insert.sample());
            insert.finish();
        }
        assertThat(count(table + " WHERE v = concat('v', toString(i)) AND if(i = 1, n IS NULL, n = v)"))
                .isEqualTo(distinct);
        assertColumn(table, "v", distinct, i -> "v" + i);
        assertColumn(table, "n", distinct, i -> i == 1 ? null : "v" + i);
    }

    /** Grouping and filtering work on indexes, so they would show entries that the server had not merged. */
    @ParameterizedTest
    @ValueSource(ints = {4, 600, 70_000})
    void theServerMergesRepeatedEntries(int rows) {
        for (String type : List.of("LowCardinality(String)", "LowCardinality(Nullable(String))")) {
            String table = table("v " + type);
            try (Insert insert = db.query("INSERT INTO " + table + " VALUES").openInsert()) {
                var column = (LowCardinalityColumn) insert.sample().column("v");
                for (int i = 0; i < rows; i++) {
                    column.dictionary().append(i % 2 == 0 ? "" : "a");
                    column.appendIndex(column.dictionary().size() - 1);
                }
                insert.send(insert.sample());
                insert.finish();
            }
            assertThat(db.query("SELECT concat(v, ':', toString(count())) FROM " + table + " GROUP BY v")
                            .list(String.class))
                    .containsExactlyInAnyOrder(":" + rows / 2, "a:" + rows / 2);
        }
    }

    @Test
    void aBlockCanBeSentAgainAfterAFailureAndThenRefilled() {
        String table = table("i UInt32, v LowCardinality(String)");
        Query query = db.query("INSERT INTO " + table + " VALUES");
        Block block;
        try (Insert refused = db.query("INSERT INTO "
                        + table("i UInt32, v LowCardinality(String), CONSTRAINT c CHECK i < 9") + " VALUES")
                .openInsert()) {
            block = refused.sample();
            for (int i = 0; i < 300; i++) block.append(i, "v" + i);
            refused.send(block);
            assertThatThrownBy(refused::finish).isInstanceOf(ServerException.class);
        }
        try (Insert insert = query.openInsert()) {
            insert.send(block);
            block.truncate(0);
            for (int i = 300; i < 600; i++) block.append(i, "v" + (599 - i));
            insert.send(block);
            insert.finish();
        }
        assertColumn(table, "v", 600, i -> "v" + Math.min(i, 599 - i));
    }

    @Test
    void aSliceOfAResultKeepsItsValues() {
        String sql = "SELECT toLowCardinality(['a', '', 'b'][number % 3 + 1]) FROM numbers(9)";
        try (Result result = db.query(sql).setting("max_block_size", 4).blocks()) {
            int first = 0;
            for (Block block = result.next(); block != null; first += block.rows(), block = result.next()) {
                Block slice = block.slice(0, block.rows());
                for (int row = 0; row < slice.rows(); row++) {
                    assertThat(slice.columns().getFirst().get(row))
                            .isEqualTo(List.of("a", "", "b").get((first + row) % 3));
                }
            }
            assertThat(first).isEqualTo(9);
        }
    }

    private void assertColumn(String table, String column, int rows, IntFunction<String> expected) {
        assertThat(db.query("SELECT " + column + " FROM " + table + " ORDER BY i")
                        .setting("max_block_size", 100_000)
                        .list(String.class))
                .isEqualTo(IntStream.range(0, rows).mapToObj(expected).toList());
    }
}
