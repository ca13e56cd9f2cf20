package dev.sluice.app.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One mapping of the file. Values are read as text, with their {@link Placeholders} filled. */
final class Section {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
    private final Map<String, Integer> lines;
    private final String path;
    /** That of the key which holds this mapping, or 0. */
    private final int line;

    private final Placeholders placeholders;

    Section(@Nullable Object node, String path, Map<String, String> environment) {
        this(node, path, 0, new Placeholders(environment));
    }

    private Section(@Nullable Object node, String path, int line, Placeholders placeholders) {
        this.path = path;
        this.line = line;
        this.placeholders = placeholders;
        lines = node instanceof PlainYaml.Mapping mapping ? mapping.lines : Map.of();
        if (node instanceof Map<?, ?> mapping) mapping.forEach((key, value) -> values.put(String.valueOf(key), value));
        else if (node != null)
            throw new IllegalArgumentException(
                    onLine(line) + (path.isEmpty() ? "the file" : path) + " should hold keys and values");
    }

    /** Refuses any other key, since a misspelt one would silently leave a default in force. */
    Section allowing(String... allowed) {
        for (String key : keys()) {
            if (List.of(allowed).contains(key)) continue;
            String advice = Spelling.nearest(key, List.of(allowed))
                    .map(nearest -> "did you mean " + nearest + "?")
                    .orElse("the keys here are " + String.join(", ", allowed));
            throw new IllegalArgumentException(onLine(lineOf(key)) + "unknown key " + dotted(key) + "; " + advice);
        }
        return this;
    }

    List<String> keys() {
        return List.copyOf(values.keySet());
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    boolean isSection(String key) {
        return values.get(key) instanceof Map;
    }

    Section section(String key) {
        return new Section(values.get(key), dotted(key), lineOf(key), placeholders);
    }

    <T> Optional<T> value(String key, Function<String, T> parser) {
        return has(key) ? Optional.of(at(key, () -> parser.apply(expand(values.get(key))))) : Optional.empty();
    }

    /** A sequence, or one value with commas in it. */
    List<String> list(String key) {
        if (values.get(key) instanceof List<?> items)
            return at(key, () -> items.stream().map(this::expand).toList());
        return value(key, text -> List.of(text.strip().split("\\s*,\\s*", -1))).orElse(List.of());
    }

    Map<String, String> texts() {
        return keys().stream().collect(Collectors.toMap(key -> key, key -> required(key, text -> text)));
    }

    Optional<String> text(String key) {
        return value(key, text -> text);
    }

    <T> T required(String key, Function<String, T> parser) {
        return value(key, parser).orElseThrow(() -> missing(key));
    }

    IllegalArgumentException missing(String key) {
        return new IllegalArgumentException(pathOf(key) + " is missing");
    }

    <T> T at(String key, Supplier<T> build) {
        return Values.at(pathOf(key), build);
    }

    private String expand(@Nullable Object node) {
        if (!(node instanceof String text)) throw new IllegalArgumentException("expected a single value");
        return placeholders.fill(text);
    }

    /** How an error names a key: by its line and its path. */
    String pathOf(String key) {
        return onLine(lineOf(key)) + dotted(key);
    }

    private int lineOf(String key) {
        return lines.getOrDefault(key, line);
    }

    private static String onLine(int line) {
        return line == 0 ? "" : "line " + line + ": ";
    }

    private String dotted(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
