package dev.sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatConfigTest {
    @TempDir
    Path dir;

    @Test
    void readsTheExampleInTheManual() throws IOException {
        Config config = read(Files.readString(Path.of("../docs/formats.md")).split("```(yaml)?", -1)[1]);

        assertThat(config.pipelines().getFirst().format().fingerprint()).startsWith("CSVWithNames exact");
        assertThat(config.pipelines().getLast().format().fingerprint())
                .contains("format_csv_delimiter=';'", "`bet_id`, `amount`", "from offset");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: CSV                                                      | pipelines.p.format needs kafka
            kafka: {servers: k:1, topics: t}, format: Parquet                | but found Parquet
            kafka: {servers: k:1, topics: t}, format: CSV, columns: {a: b.c} | can only take a part of the envelope
            """)
    void namesAMistake(String keys, String cause) {
        assertThatThrownBy(() -> read("pipelines: {p: {table: t, " + keys + "}}"))
                .hasMessageContaining(cause);
    }

    private Config read(String yaml) throws IOException {
        return Config.read(Files.writeString(dir.resolve("sluice.yaml"), yaml), Map.of());
    }
}
