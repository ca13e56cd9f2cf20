package dev.sluice.tables;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A client and an empty database for each test. */
@ExtendWith(ClickHouseExtension.class)
public abstract class ServerFixture {
    protected static final String PLAIN = " ENGINE = MergeTree ORDER BY tuple()";
    private static final Catalog CATALOG = new Catalog();

    protected ClickHouse db;

    @BeforeEach
    protected void connect(TestDatabase database) {
        db = ClickHouse.connect(database.url());
    }

    @AfterEach
    protected void disconnect() {
        db.close();
    }

    protected void run(String... statements) {
        for (String statement : statements) db.execute(statement);
    }

    protected Table describe(String name) {
        return CATALOG.describe(db, TableName.parse(name));
    }
}
