package dev.sluice.client;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.RandomTypes.RandomType;
import dev.sluice.client.RandomTypes.RandomValue;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Randomly nested types, held against the server's own text, so that a mistake made both ways cannot cancel out. */
class RandomTypesTest extends ServerFixture {
    private static final int ROWS = 40;
    private static final Map<String, Integer> ANY_TYPE =
            Map.of("allow_suspicious_low_cardinality_types", 1, "allow_suspicious_variant_types", 1);

    static IntStream seeds() {
        return IntStream.range(0, 15);
    }

    static IntStream manySeeds() {
        return IntStream.range(1000, 1200);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void valuesComeBack(int seed) {
        roundTrip(new RandomTypes(new Random(spread(seed)), false).any(3));
    }

    /** With no room for types, each value travels in the binary encodings. */
    @ParameterizedTest
    @MethodSource("seeds")
    void valuesComeBackFromTheSharedPart(int seed) {
        var types = new RandomTypes(new Random(spread(seed)), false);
        roundTrip(types.union(
                "Dynamic(max_types=0)",
                Stream.generate(() -> types.member(3)).limit(5).toList()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void valuesPassAsParameters(int seed) {
        var types = new RandomTypes(new Random(spread(seed)), false);
        // A JSON parameter is text, in which the server finds types of its own.
        RandomType type = Stream.generate(() -> types.any(3))
                .filter(candidate -> !candidate.name().contains("JSON"))
                .findFirst()
                .orElseThrow();
        for (int i = 0; i < 3; i++) {
            RandomValue value = type.values().get();
            if (String.valueOf(value.written()).contains("JSON")) continue;
            try (Result result = db.query("SELECT {p:" + type.name() + "} AS v")
                    .param("p", value.written())
                    .settings(ANY_TYPE)
                    .setting("readonly", 1)
                    .blocks()) {
                assertThat(firstRows(result).column("v").get(0)).as(type.name()).isEqualTo(value.read());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void generatedRowsReadAsTheServerPrintsThem(int seed) {
        var types = new RandomTypes(new Random(spread(seed)), true);
        List<RandomType> columns = Stream.generate(() -> types.any(3)).limit(6).toList();
        String structure = IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + columns.get(i).name())
                .collect(joining(", "));
        int rows = 0;
        try (Result result = db.query("SELECT tuple(*) AS v, toString(v) AS text FROM generateRandom("
                        + Sql.string(structure) + ", " + seed + ", 12, 3) LIMIT 300")
                .settings(ANY_TYPE)
                .setting("max_block_size", 100)
                .blocks()) {
            for (Block block = result.next(); block != null; block = result.next()) {
                for (int row = 0; row < block.rows(); row++, rows++) {
                    assertThat(ValueText.display(block.column("v"), row))
                            .as(structure)
                            .isEqualTo(block.column("text").get(row));
                }
            }
        }
        assertThat(rows).isEqualTo(300);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damagedBytesAreRefusedOrReadWhole(int seed) throws IOException {
        var random = new Random(spread(seed));
        var types = new RandomTypes(random, false);
        RandomType type = types.union(
                "Dynamic(max_types=2)",
                Stream.generate(() -> types.member(3)).limit(5).toList());
        var block = new Block(List.of("v"), List.of(Column.of(type.name(), UTC)));
        for (int row = 0; row < 8; row++) block.append(type.values().get().written());
        var sink = new ByteArrayOutputStream();
        var out = new WireOutput(sink);
        NativeFormat.write(out, block);
        out.flush();
        int refused = 0;
        for (int i = 0; i < 200; i++) {
            byte[] bytes = sink.toByteArray();
            bytes[random.nextInt(3, bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 0x38 : 0x100);
            try {
                Block read = NativeFormat.read(new WireInput(new ByteArrayInputStream(bytes)), Block.EMPTY, UTC);
                assertThat(read.slice(0, 8).columns()).allMatch(column -> column.size() == 8);
            } catch (MalformedDataException | EOFException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void andSoForManySeeds(int seed) throws IOException {
        damagedBytesAreRefusedOrReadWhole(seed);
        valuesComeBack(seed);
        valuesComeBackFromTheSharedPart(seed);
        valuesPassAsParameters(seed);
        generatedRowsReadAsTheServerPrintsThem(seed);
    }

    /** The rows go whole, and again as slices; the server merges them, and so chooses types and paths anew. */
    private void roundTrip(RandomType type) {
        List<RandomValue> values = Stream.generate(type.values()).limit(ROWS).toList();
        db.query("CREATE OR REPLACE TABLE random (i UInt8, v " + type.name() + ") ENGINE = MergeTree ORDER BY i")
                .settings(ANY_TYPE)
                .execute();
        List<String> texts = new ArrayList<>();
        for (boolean sliced : new boolean[] {false, true}) {
            try (Insert insert = db.query("INSERT INTO random VALUES").openInsert()) {
                Block block = insert.sample();
                for (RandomValue value : values) {
                    block.append(0, type.values().get().written());
                    block.truncate(block.rows() - 1);
                    block.append(block.rows(), value.written());
                    if (!sliced) texts.add(ValueText.display(block.column("v"), block.rows() - 1));
                }
                if (sliced) insert.send(block.slice(7, ROWS));
                insert.send(sliced ? block.slice(0, 7) : block);
                insert.finish();
            }
        }
        check(type, values, texts);
        db.execute("OPTIMIZE TABLE random FINAL");
        check(type, values, texts);
    }

    private void check(RandomType type, List<RandomValue> values, List<String> texts) {
        int rows = 0;
        try (Result result = db.query(
                        "SELECT i, v, tuple(v) AS wrapped, formatRowNoNewline('TSV', wrapped) AS text FROM random")
                .setting("max_block_size", 25)
                .setting("readonly", 1)
                .blocks()) {
            for (Block block = result.next(); block != null; block = result.next()) {
                for (int row = 0; row < block.rows(); row++, rows++) {
                    int i = (int) block.column("i").get(row);
                    assertThat(block.column("v").get(row))
                            .as(type.name())
                            .isEqualTo(values.get(i).read());
                    assertThat(ValueText.display(block.column("v"), row))
                            .as(type.name())
                            .isEqualTo(texts.get(i));
                    assertThat(ValueText.display(block.column("wrapped"), row))
                            .as(type.name())
                            .isEqualTo(block.column("text").get(row));
                }
            }
        } catch (ServerException e) {
            throw new AssertionError(type.name(), e);
        }
        assertThat(rows).isEqualTo(2 * ROWS);
    }

    private static Block firstRows(Result result) {
        Block block = result.next();
        while (block.rows() == 0) block = result.next();
        Block copy = block.slice(0, block.rows());
        while (result.next() != null) {}
        return copy;
    }

    /** Neighbouring seeds would begin with nearly the same number. */
    private static long spread(int seed) {
        return seed * 0x9e37_79b9_7f4a_7c15L;
    }
}
