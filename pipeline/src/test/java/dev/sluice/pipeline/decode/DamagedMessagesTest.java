package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.json.RandomJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedMessagesTest {
    static IntStream seeds() {
        return IntStream.range(0, 30);
    }

    /** Settling decodes a message again in another process, so its fate must not depend on what came before it. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aMessageIsStoredOrRefusedOnItsOwnAndARefusalLeavesNoTrace(int seed) {
        var random = new Random(seed);
        var json = new RandomJson(random);
        var maker = new RandomType.Maker(random);
        List<RandomType> types = Stream.generate(() -> maker.any(2)).limit(4).toList();
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i).name() + (i % 2 == 0 ? " DEFAULT" : ""))
                .collect(joining(
                        "; ", "", "; id Int8; n.a Array(Int8); n.b Array(LowCardinality(String)); p.x Int8; p.y Int8"));
        var rows = new TestRows(columns);
        List<String> stored = new ArrayList<>();
        int messages = 300;
        for (int i = 0; i < messages; i++) {
            String[] more = Stream.generate(() -> json.pick(
                                    "'id':1",
                                    "'_id':2",
                                    "'ID':'x'",
                                    "'n':[{'a':1,'b':'x'}]",
                                    "'N':null",
                                    "'n.a':[1,2]",
                                    "'n.b':null",
                                    "'p':{'x':1}",
                                    "'P':{'y':2}",
                                    "'c1':1e400",
                                    "'C0':[[]]")
                            .replace('\'', '"'))
                    .limit(random.nextInt(3))
                    .toArray(String[]::new);
            byte[] message = maker.object(types, more).getBytes(UTF_8);
            if (random.nextBoolean()) message = json.damage(message);

            String outcome = rows.add(message);
            String alone = new TestRows(columns).add(message);
            if (outcome.startsWith("refused: ")) {
                assertThat(alone).as(new String(message, UTF_8)).startsWith("refused: ");
            } else {
                assertThat(alone).as(new String(message, UTF_8)).isEqualTo(outcome);
                stored.add(outcome);
            }
            assertThat(rows.rows.block().columns()).allMatch(column -> column.size() == stored.size());
        }
        assertThat(IntStream.range(0, rows.rows.size()).mapToObj(rows::row)).isEqualTo(stored);
        assertThat(stored).hasSizeBetween(messages / 10, messages * 9 / 10);
    }
}
