package dev.sluice.app.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One mapping of the file. Values are read as text, with each {@code ${NAME}} replaced from the environment. */
final class Section {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
    private final String path;
    private final Map<String, String> environment;

    Section(@Nullable Object node, String path, Map<String, String> environment) {
        this.path = path;
        this.environment = environment;
        if (node instanceof Map<?, ?> mapping) mapping.forEach((key, value) -> values.put(String.valueOf(key), value));
        else if (node != null)
            throw new IllegalArgumentException((path.isEmpty() ? "the file" : path) + " should hold keys and values");
    }

    /** Refuses any other key, since a misspelt one would silently leave a default in force. */
    Section allowing(String... allowed) {
        for (String key : keys()) {
            if (!List.of(allowed).contains(key)) {
                throw new IllegalArgumentException(
                        "unknown key " + pathOf(key) + "; the keys here are " + String.join(", ", allowed));
            }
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
        return new Section(values.get(key), pathOf(key), environment);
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
        return VARIABLE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(variable(match.group(1))));
    }

    private String variable(String name) {
        String value = environment.get(name);
        if (value == null) throw new IllegalArgumentException("the environment variable " + name + " is not set");
        return value;
    }

    String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
