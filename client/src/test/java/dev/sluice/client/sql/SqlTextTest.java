package dev.sluice.client.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a -- x\nb",
                "a // x\nb",
                "a # x\nb",
                "a #!x\nb",
                "a --\nb",
                "a/* /* x */ y */b",
                "a b /* x",
                "`a` \"b\"",
                "'a'$$b$$",
                "$x$a$x$ b"
            })
    void scansPastCommentsAndQuotes(String sql) {
        assertThat(SqlToken.scan(sql)).extracting(SqlToken::text).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a.b", "a b", "it's", "`", "\"", "\\", "\t\n\r\0", "--", "é"})
    void quotedTextComesBack(String text) {
        assertThat(SqlToken.scan(Sql.string(text) + Sql.identifier(text)))
                .extracting(SqlToken::text)
                .containsExactly(text, text);
        for (var name : new TableName[] {new TableName("", text), new TableName(text, text)}) {
            assertThat(TableName.parse(name.toString())).isEqualTo(name);
            assertThat(TableName.parse(name.sql())).isEqualTo(name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "a.", ".a", "a.b.c", "`a` b", "``"})
    void refusesWhatIsNotATableName(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> TableName.parse(text));
    }
}
