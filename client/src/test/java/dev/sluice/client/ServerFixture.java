package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** One client and one database for all tests of a class. */
@ExtendWith(ClickHouseExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerFixture {
    TestDatabase database;
    ClickHouse db;
    private int tables;

    @BeforeAll
    void connect(TestDatabase fresh) {
        database = fresh;
        db = ClickHouse.connect(fresh.url());
    }

    @AfterAll
    void disconnect() {
        db.close();
    }

    /** Makes a table with these columns, and returns its name. */
    String table(String columns) {
        String name = "t" + ++tables;
        db.query("CREATE TABLE " + name + " (" + columns + ") ENGINE = Memory")
                .setting("allow_suspicious_low_cardinality_types", 1)
                .setting("flatten_nested", 0)
                .execute();
        return name;
    }

    long count(String from) {
        return db.query("SELECT count() FROM " + from).one(Long.class);
    }

    void awaitEnd(String queryId) {
        String running = "system.processes WHERE query_id = '" + queryId + "'";
        Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
        while (count(running) > 0 && Instant.now().isBefore(deadline)) LockSupport.parkNanos(10_000_000);
        assertThat(count(running)).isZero();
    }
}
