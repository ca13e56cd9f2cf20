package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the examples of docs/client.md. The first is a program, and the others are statements. */
class GuideTest extends ServerFixture {
    private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final String PROGRAM = """
            import dev.sluice.client.*;
            import dev.sluice.client.column.*;
            import java.math.*;
            import java.time.*;
            import java.util.*;
            import java.util.stream.*;

            public class Examples {
                record Bet(long betId, long playerId, BigDecimal amount, Instant createdAt) {}

                public static void run(%s) {
                    %s
                }
            }""";

    @Test
    void theGuidesExamplesRun(@TempDir Path dir) throws Exception {
        List<String> examples = EXAMPLE.matcher(Files.readString(Path.of("../docs/client.md")))
                .results()
                .map(example -> example.group(1))
                .toList();
        compile(dir, "FirstBets", examples.getFirst().replace("clickhouse://localhost:9000/default", database.url()));
        compile(
                dir,
                "Examples",
                PROGRAM.formatted("ClickHouse db", String.join("", examples.subList(1, examples.size()))));
        try (var loader =
                new URLClassLoader(new URL[] {dir.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass("FirstBets").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            loader.loadClass("Examples").getMethod("run", ClickHouse.class).invoke(null, db);
        }
        assertThat(count("bets")).isEqualTo(1032);
        assertThat(count("(SELECT DISTINCT bet_id FROM bets)")).isEqualTo(1032);
    }

    @Test
    void thePublicNamesCompile(@TempDir Path dir) throws IOException {
        compile(dir, "Examples", PROGRAM.formatted("Bet bet1, Bet bet2", """
                try (var db = ClickHouse.connect("clickhouse://localhost:9000/default")) {
                    db.execute("CREATE TABLE ...");
                    db.insert("bets", List.of(bet1, bet2));
                    long n = db.query("SELECT count() FROM bets WHERE player_id = {p:UInt32}").param("p", 7).one(Long.class);
                    List<Bet> top = db.query("...").setting("max_threads", 2).timeout(Duration.ofSeconds(5)).list(Bet.class);
                    try (Stream<Bet> all = db.query("SELECT * FROM bets").stream(Bet.class)) { all.forEach(System.out::println); }
                    try (var batch = db.batch("bets", "bet_id", "amount")) { batch.append(1L, BigDecimal.TEN); batch.flush(); }
                }"""));
    }

    @Test
    void aRecordMayBeAsWideAsTheGuideSays(@TempDir Path dir) throws Exception {
        compile(dir, "Wide", "record Wide(" + numbered("long c%d") + ") {}");
        String table = table(numbered("c%d Int64"));
        try (var loader =
                new URLClassLoader(new URL[] {dir.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> type = loader.loadClass("Wide");
            Object wide = db.query("SELECT " + numbered("%1$d AS c%1$d")).one(type);
            db.insert(table, List.of(wide));
            assertThat(db.query("SELECT * FROM " + table).one(type))
                    .isEqualTo(wide)
                    .asString()
                    .endsWith("c124=124]");
        }
    }

    private static String numbered(String format) {
        return IntStream.range(0, 125).mapToObj(format::formatted).collect(Collectors.joining(", "));
    }

    private static void compile(Path dir, String name, String source) throws IOException {
        String file = Files.writeString(dir.resolve(name + ".java"), source).toString();
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "--release",
                        "21",
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        file);
        assertThat(status).as("%s", errors).isZero();
    }
}
