package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildJvmTest {
    private static final Path OWN = Path.of("own");

    @TempDir
    Path dir;

    @Test
    void takesTheFirstJavaThatIsNewEnough() throws IOException {
        String old = jdk("21.0.4");
        String first = jdk("25");
        String second = jdk("26.0.1");
        var both = Map.of("SLUICE_JAVA_HOME", first, "JAVA_HOME", second);
        assertThat(ChildJvm.javaHome(25, OWN, both)).isEqualTo(OWN);
        assertThat(ChildJvm.javaHome(21, OWN, both)).hasToString(first);
        assertThat(ChildJvm.javaHome(21, OWN, Map.of("SLUICE_JAVA_HOME", old, "JAVA_HOME", second)))
                .hasToString(second);
    }

    @Test
    void saysWhatToSetWhenNoneIs() throws IOException {
        var environment = Map.of("SLUICE_JAVA_HOME", dir.resolve("missing").toString(), "JAVA_HOME", jdk("1.8.0"));
        assertThatThrownBy(() -> ChildJvm.javaHome(21, OWN, environment))
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("needs Java 25", "this is Java 21", "SLUICE_JAVA_HOME");
    }

    private String jdk(String version) throws IOException {
        Path home = Files.createDirectory(dir.resolve(version));
        Files.writeString(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
        return home.toString();
    }
}
