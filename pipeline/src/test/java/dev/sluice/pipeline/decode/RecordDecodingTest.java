package dev.sluice.pipeline.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordDecodingTest {
    record Bet(long betId, BigDecimal amount, String note) {}

    record Lazy(Iterable<Integer> v) {}

    record Failing(int v) {
        @Override
        public int v() {
            throw new IllegalStateException("not today " + v);
        }
    }

    private static TestRows bets(RecordMapper<Bet> mapper) {
        return new TestRows(
                "note Nullable(String) DEFAULT; bet_id UInt8; amount Decimal(3, 1) DEFAULT; other Int8 DEFAULT",
                Decoding.records(Bet.class, mapper));
    }

    @Test
    void componentsFillTheColumnsOfTheirNames() {
        assertThat(bets(message -> new Bet(7, BigDecimal.TEN, message.text())).add("hi"))
                .isEqualTo("hi; 7; 10.0; DEFAULT");
    }

    @Test
    void nullIsNullOrTheDefault() {
        assertThat(bets(message -> new Bet(7, null, null)).add("")).isEqualTo("null; 7; DEFAULT; DEFAULT");
    }

    @Test
    void aValueThatDoesNotFitRefusesOnlyItsMessage() {
        var rows = bets(message -> new Bet(1, new BigDecimal(message.text()), "n"));
        assertThat(rows.add("1.25"))
                .startsWith("refused: column amount, value 1.25: ")
                .contains("decimal places");
        assertThat(rows.add("1.2")).isEqualTo("n; 1; 1.2; DEFAULT");
    }

    @Test
    void aMapperThatThrowsOrGivesNullRefusesTheMessage() {
        var throwing = bets(message -> {
            throw new IOException("no good");
        });
        assertThat(throwing.add("")).startsWith("refused: the mapper").endsWith("no good");
        assertThat(bets(message -> null).add(""))
                .startsWith("refused: the mapper")
                .endsWith("it returned null");
    }

    @Test
    void theApplicationsCodeMayAlsoThrowWhileItsRecordIsRead() {
        assertThat(new TestRows("v Int8", Decoding.records(Failing.class, message -> new Failing(1))).add(""))
                .startsWith("refused: ");
        var lazy = new Lazy(() -> Stream.of(1, 0).map(n -> 1 / n).iterator());
        assertThat(new TestRows("v Array(Int8)", Decoding.records(Lazy.class, message -> lazy)).add(""))
                .startsWith("refused: column v");
    }

    @Test
    void aListFillsAnArray() {
        var decoding = Decoding.records(Lazy.class, message -> new Lazy(List.of(1, 2)));
        assertThat(new TestRows("v Array(Int8)", decoding).add("")).isEqualTo("[1, 2]");
    }

    @Test
    void aComponentWithoutAColumnIsRefusedAtTheStart() {
        assertThatThrownBy(() -> new TestRows("bet_id Int8; amount Int8", Decoding.records(Bet.class, message -> null)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("Bet.note");
    }
}
