package dev.sluice.gateway.dialect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.sql.TableName;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Statements are spelled at random, before data that looks like more of them. */
class SplitterFuzzTest {
    private static final List<String> GAPS =
            List.of(" ", "\n", "\t\r\n ", "/* VALUES /* ' */ */", " -- FORMAT CSV `\n", " #! é\n");
    private static final List<String> NAMES =
            List.of("t", "my_values", "format1", "a b", "é`\"'", "x\\y", "VALUES", "a.b", "--", "/*");
    private static final List<String> SCRAPS = List.of(
            "VALUES",
            "FORMAT TSV\n",
            "'",
            "`",
            "\"",
            "\\",
            "/*",
            "--",
            "$a$",
            "\n",
            " ",
            "\t",
            ";",
            "(",
            ")",
            "{",
            "}",
            ",",
            ".",
            "=",
            "\0",
            "ÿ",
            "INSERT INTO x ",
            "SETTINGS ",
            "%");

    private final Random random = new Random(5);

    private record Sample(Shape shape, String statement) {}

    @Test
    void findsTheStatementAndEveryByteOfTheData() {
        for (int round = 0; round < 5000; round++) {
            Sample sample = sample();
            String data = (sample.statement.endsWith("\n") ? "" : "(") + scraps();

            InsertRequest inBody = head("").with(bytes(sample.statement + data)).orElseThrow();
            InsertRequest inUrl = head("query=" + URLEncoder.encode(sample.statement, ISO_8859_1))
                    .with(bytes(data))
                    .orElseThrow();

            for (InsertRequest found : List.of(inBody, inUrl)) {
                assertThat(found.shape()).as(sample.statement).isEqualTo(sample.shape);
                assertThat(Arrays.copyOfRange(found.body(), found.start(), found.body().length))
                        .isEqualTo(bytes(data));
            }
        }
    }

    @Test
    void damagedTextIsAnInsertOrIsLeftToClickHouse() {
        int inserts = 0;
        for (int round = 0; round < 20_000; round++) {
            var text = new StringBuilder(sample().statement + scraps());
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(random.nextBoolean() ? 3 : 200), pick(SCRAPS));
            try {
                InsertRequest found = head("").with(bytes(text.toString())).orElse(null);
                if (found == null) continue;
                inserts++;
                // The statement alone says the same, so nothing of the data was taken for a part of it.
                InsertRequest alone = head("").with(Arrays.copyOf(found.body(), found.start()))
                        .orElseThrow();
                assertThat(alone.shape()).isEqualTo(found.shape());
                assertThat(alone.length()).isZero();
            } catch (NotQueueableException e) {
                assertThat(e).hasMessageContaining("setting");
            }
        }
        assertThat(inserts).isBetween(1000, 19_000);
    }

    private static RequestHead head(String parameters) {
        return new RequestHead(
                new RequestHead.Raw(parameters + "&param_p=by+parameter", null, null, null, null, null), Login.DEFAULT);
    }

    private Sample sample() {
        String database = random.nextBoolean() ? "" : pick(NAMES);
        boolean byParameter = random.nextInt(5) == 0;
        String table = byParameter ? "by parameter" : pick(NAMES);
        List<String> columns =
                random.ints(random.nextInt(3)).mapToObj(unused -> pick(NAMES)).toList();
        boolean delimited = random.nextBoolean();
        boolean values = random.nextBoolean();
        List<String> words = new ArrayList<>(List.of("", anyCase("insert"), anyCase("into")));
        if (random.nextBoolean()) words.add(anyCase("table"));
        if (!database.isEmpty()) words.addAll(List.of(name(database), "."));
        words.add(byParameter ? "{p:Identifier}" : name(table));
        if (!columns.isEmpty())
            words.add(columns.stream().map(this::name).collect(Collectors.joining("," + pick(GAPS), "(", ")")));
        if (delimited) words.addAll(List.of(anyCase("settings"), "format_csv_delimiter", "=", "';'", ",max_threads=1"));
        words.add(
                values
                        ? anyCase("values")
                        : anyCase("format") + pick(GAPS) + "CSV" + pick(List.of("\n", "\r\n", " \n")));
        String statement = words.stream()
                .reduce((left, right) -> left + pick(GAPS) + right)
                .orElseThrow();
        var shape = new Shape(
                Login.DEFAULT,
                new TableName(database, table),
                columns,
                values ? "Values" : "CSV",
                delimited ? Map.of("format_csv_delimiter", ";") : Map.of());
        return new Sample(shape, new String(statement.getBytes(UTF_8), ISO_8859_1));
    }

    private String name(String name) {
        if (name.matches("[a-z_1]+") && random.nextBoolean()) return name;
        String quote = random.nextBoolean() ? "`" : "\"";
        return quote + name.replace("\\", "\\\\").replace(quote, (random.nextBoolean() ? "\\" : quote) + quote) + quote;
    }

    private String anyCase(String word) {
        var mixed = new StringBuilder();
        word.chars().forEach(letter -> mixed.append((char) (random.nextBoolean() ? letter : letter - 32)));
        return mixed.toString();
    }

    private String scraps() {
        return random.ints(random.nextInt(8)).mapToObj(unused -> pick(SCRAPS)).collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
