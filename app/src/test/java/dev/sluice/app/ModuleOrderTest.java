package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The order is that of the table in docs/architecture.md. */
class ModuleOrderTest {
    private static final Path ROOT = Path.of("..");
    /** A library's users must not get a server with it. */
    private static final List<String> SERVERS = List.of("broker", "embedded");

    @Test
    void aModuleNamesOnlyThoseBelowIt() throws IOException {
        List<String> order = found("(?m)^\\| `(\\w+)/` \\|", ROOT.resolve("docs/architecture.md"));
        assertThat(order).containsExactlyInAnyOrderElementsOf(found("<module>(\\w+)", ROOT.resolve("pom.xml")));

        for (String module : order) {
            List<String> allowed = new ArrayList<>(order.subList(order.indexOf(module), order.size()));
            check(module, "src", allowed, order);
            if (order.indexOf(module) > order.indexOf("app"))
                allowed.removeIf(other -> SERVERS.contains(other) && !other.equals(module));
            check(module, "src/main", allowed, order);
        }
    }

    private static void check(String module, String folder, List<String> allowed, List<String> all) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve(folder))) {
            List<Path> sources = files.filter(
                            file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                    .toList();
            assertThat(sources).isNotEmpty();
            for (Path source : sources) {
                // Not only imports: a full name in the code, or in a string for reflection, counts too.
                assertThat(found("dev\\.sluice\\.(" + String.join("|", all) + ")\\b", source))
                        .as("the modules that %s names", source)
                        .isSubsetOf(allowed);
            }
        }
    }

    private static List<String> found(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
