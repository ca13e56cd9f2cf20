package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ClickHouseExtension.class)
class ClickHouseExtensionTest {
    private static final List<String> EARLIER_DATABASES = new ArrayList<>();
    private static Engine classEngine;
    private static TestDatabase classDatabase;

    private TestDatabase setUpDatabase;

    @BeforeAll
    static void setUpClass(Engine engine, TestDatabase database) {
        classEngine = engine;
        classDatabase = database;
    }

    @BeforeEach
    void setUp(TestDatabase database) {
        setUpDatabase = database;
    }

    @RepeatedTest(2)
    void eachTestHasAFreshDatabaseAndEarlierOnesAreGone(Engine engine, TestDatabase database) {
        var sql = HttpSql.of(engine);
        assertThat(engine).isSameAs(classEngine);
        assertThat(database).isSameAs(setUpDatabase).isNotEqualTo(classDatabase);
        assertThat(sql.run("SHOW TABLES FROM " + database.name())).isEmpty();
        assertThat(sql.run("SHOW DATABASES").lines())
                .contains(database.name(), classDatabase.name())
                .noneMatch(EARLIER_DATABASES::contains);

        sql.run("CREATE TABLE " + database.name() + ".t (n UInt8) ORDER BY n");
        EARLIER_DATABASES.add(database.name());
    }

    @RepeatedTest(2)
    void anEngineThatATestKilledIsRestarted() {
        assertThat(HttpSql.of(classEngine).run("SELECT 1")).isEqualTo("1");
        classEngine.kill();
    }

    @Test
    void urlsNameTheDatabase(Engine engine, TestDatabase database) {
        assertThat(database.url()).isEqualTo(engine.url().replaceAll("/default$", "/" + database.name()));
        try (var proxy = FaultProxy.to(engine.port())) {
            assertThat(URI.create(database.url(proxy)))
                    .hasPort(proxy.port())
                    .hasUserInfo("default:" + engine.password())
                    .hasPath("/" + database.name());
        }
    }
}
