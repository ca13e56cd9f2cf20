package dev.sluice.pipeline.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateFolderTest {
    @TempDir
    Path dir;

    @Test
    void hasOneWriterAtATimeUnderAnyName() throws IOException {
        Path folder = dir.resolve("state");
        StateFolder first = StateFolder.open(folder);
        Path link = Files.createSymbolicLink(dir.resolve("link"), folder);

        assertThatThrownBy(() -> StateFolder.open(link))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("another Sluice");
        first.close();
        StateFolder.open(link).close();
    }

    @Test
    void refusesANewerFormatEveryTime() throws IOException {
        StateFolder.open(dir).close();
        try (var database = new Database(dir.resolve("sluice.db"))) {
            database.transaction(() -> database.update("PRAGMA user_version = 99"));
        }

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> StateFolder.open(dir))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("has format 99, from a newer Sluice");
        }
    }

    @Test
    void opensFormat1WithItsMessagesItsAnnouncementAndItsKeys() throws Exception {
        var parcel = Parcel.ofJson("{}".getBytes(UTF_8));
        long now = Instant.now().getEpochSecond();
        try (var old = new Database(dir.resolve("sluice.db"))) {
            old.transaction(() -> {
                old.script("""
                        CREATE TABLE queues (name TEXT PRIMARY KEY, accepted INTEGER NOT NULL, delivered INTEGER NOT NULL, announcement TEXT NOT NULL);
                        CREATE TABLE entries (queue TEXT NOT NULL, last INTEGER NOT NULL, count INTEGER NOT NULL, messages BLOB NOT NULL);
                        CREATE UNIQUE INDEX entries_in_order ON entries (queue, last);
                        CREATE TABLE request_keys (queue TEXT NOT NULL, key TEXT NOT NULL, checksum INTEGER NOT NULL, at INTEGER NOT NULL,
                            PRIMARY KEY (queue, key)) WITHOUT ROWID;
                        CREATE INDEX request_keys_by_age ON request_keys (at);
                        CREATE TABLE loads (id TEXT PRIMARY KEY, target TEXT NOT NULL, path TEXT NOT NULL, fingerprint TEXT NOT NULL,
                            delivered INTEGER NOT NULL, announcement TEXT NOT NULL, finished INTEGER NOT NULL);
                        INSERT INTO queues VALUES ('q', 1, 0, 'announced');
                        INSERT INTO entries VALUES ('q', 0, 1, x'020000007b7d');
                        PRAGMA user_version = 1""");
                String key = "INSERT INTO request_keys VALUES ('q', ?, ?, ?)";
                old.update(key, "recent", parcel.checksum(), now - 23 * 3600);
                return old.update(key, "expired", parcel.checksum(), now - 25 * 3600);
            });
        }

        try (StateFolder state = StateFolder.open(dir);
                LocalQueue queue = state.queue(1 << 20)) {
            assertThat(queue.source("q").checkpoints()).containsExactly(new Checkpoint("q", 0, "announced"));
            assertThat(queue.source("q").next(Duration.ZERO).text()).isEqualTo("{}");
            assertThat(queue.offer("q", parcel, "recent").join()).isFalse();
            assertThat(queue.offer("q", parcel, "expired").join()).isTrue();
            assertThat(state.senders().read()).isEmpty();
        }
    }

    @Test
    void namesADatabaseThatIsNone() throws IOException {
        Path file = Files.writeString(dir.resolve("sluice.db"), "something else\n".repeat(100));

        assertThatThrownBy(() -> StateFolder.open(dir))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("sluice.db", "not a database");
        Files.delete(file);
        StateFolder.open(dir).close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "with space", "a?mode=ro", "100%25 #1", "two/levels"})
    void keepsItsDatabaseInsideAndToItsOwner(String name) throws IOException {
        Path folder = dir.resolve(name);
        StateFolder.open(folder).close();

        assertThat(folder.resolve("sluice.db")).isNotEmptyFile();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("sluice.db"))))
                .isEqualTo("rw-------");
    }
}
