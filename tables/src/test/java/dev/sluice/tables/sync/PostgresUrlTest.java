package dev.sluice.tables.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresUrlTest {
    @Test
    void readsTheLoginAndTheOptions() {
        var source = (PGSimpleDataSource)
                PostgresUrl.dataSource("postgres://app:a+b@c/%25@localhost:6432/players?sslmode=require");
        assertThat(source.getUser()).isEqualTo("app");
        assertThat(source.getPassword()).isEqualTo("a+b@c/%");
        assertThat(source.getPortNumbers()).containsExactly(6432);
        assertThat(source.getDatabaseName()).isEqualTo("players");
        assertThat(source.getSslMode()).isEqualTo("require");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "mysql://a:secret@localhost/d",
                "postgresql://a:secret@localhost",
                "postgresql://a:secret%@localhost/d",
                "postgresql://a:secret/d"
            })
    void anErrorLeavesThePasswordOut(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PostgresUrl.dataSource(url))
                .withMessageNotContaining("secret")
                .withNoCause();
    }
}
