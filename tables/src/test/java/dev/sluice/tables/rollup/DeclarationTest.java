package dev.sluice.tables.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.tables.RollupNote;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a, b",
                "a) FROM t --",
                "a AS b",
                "f(a",
                "'open",
                "a /* open",
                "a; DROP TABLE t",
                "(SELECT 1)",
                "'\n'"
            })
    void aKeyIsOneExpression(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Key("k", text))
                .withMessageContaining("one expression");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amount",
                "sum()",
                "sum(a, b)",
                "sum(a) + sum(b)",
                "any(a)",
                "quantile(a)",
                "quantile(1.5)(a)",
                "sum(0.5)(a)"
            })
    void aMeasureIsOneKnownCall(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Measure("m", text))
                .withMessageContaining("not a measure");
    }

    @Test
    void spellingDoesNotMatter() {
        assertThat(new Measure("m", " COUNT( * ) ").call()).isEqualTo("count()");
        assertThat(new Measure("m", "sum(1)").call()).isEqualTo("sum(1)");
        assertThat(new Measure("m", "quantile(.95)(\n a -- net\n + b)").call()).isEqualTo("quantile(0.95)(a + b)");
    }

    @Test
    void aStoredDeclarationReadsTheSame() {
        Rollup rollup = Rollup.of("r", "`a.b`.`c\td`")
                .key("k: 1", "a = 'x=\\n'")
                .key("two words")
                .measure("m", "uniq((a, b))");
        assertThat(Rollup.from(
                        rollup.name(),
                        RollupNote.parse(rollup.toNote().comment()).orElseThrow()))
                .isEqualTo(rollup);
    }

    @Test
    void namesAreDistinctAndLeaveRoomForSluices() {
        Rollup rollup = Rollup.of("r", "t").key("a");
        assertThatIllegalArgumentException().isThrownBy(() -> rollup.measure("a", "count()"));
        assertThatIllegalArgumentException().isThrownBy(() -> rollup.key("_source_rows"));
    }
}
