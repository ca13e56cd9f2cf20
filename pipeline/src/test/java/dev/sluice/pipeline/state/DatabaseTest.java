package dev.sluice.pipeline.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    private static final String INSERT = "INSERT INTO t VALUES (?)";

    private Database database;

    @BeforeEach
    void open(@TempDir Path dir) throws IOException {
        database = new Database(dir.resolve("test.db"));
        database.transaction(() -> database.update("CREATE TABLE t (value BLOB)"));
    }

    @AfterEach
    void close() throws IOException {
        database.close();
    }

    @Test
    void syncsEveryCommit() throws IOException {
        assertThat(number("PRAGMA synchronous")).as("FULL").isEqualTo(2);
    }

    @Test
    void rollsBackAfterAnError() throws IOException {
        assertThatThrownBy(() -> database.transaction(() -> {
                    database.update(INSERT, "half");
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(OutOfMemoryError.class);

        database.transaction(() -> database.update(INSERT, "whole"));
        assertThat(number("SELECT count(*) FROM t")).isEqualTo(1);
    }

    @Test
    void goesOnAfterAFullDisk() throws IOException {
        number("PRAGMA max_page_count = 10");
        assertThatThrownBy(() -> database.transaction(
                        () -> database.update(INSERT, "small") + database.update(INSERT, new byte[1 << 20])))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("disk is full");

        number("PRAGMA max_page_count = 1000");
        database.transaction(() -> database.update(INSERT, new byte[1 << 20]));
        assertThat(number("SELECT count(*) FROM t")).isEqualTo(1);
    }

    private long number(String sql) throws IOException {
        return database.read(() -> database.number(sql));
    }
}
