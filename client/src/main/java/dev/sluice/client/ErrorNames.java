package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The names of ClickHouse's error codes, as its function {@code errorCodeToName} gives them. A reply has only the code. */
final class ErrorNames {
    private static final Map<Integer, String> NAMES = load();

    private ErrorNames() {}

    static String of(int code) {
        return NAMES.getOrDefault(code, "UNNAMED");
    }

    private static Map<Integer, String> load() {
        try (InputStream table = requireNonNull(ErrorNames.class.getResourceAsStream("error-names.tsv"))) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("\t", 2))
                    .collect(toUnmodifiableMap(fields -> Integer.valueOf(fields[0]), fields -> fields[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
