package dev.sluice.pipeline.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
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
            database.transaction(() -> database.update("PRAGMA user_version = 2"));
        }

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> StateFolder.open(dir))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("has format 2, from a newer Sluice");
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
