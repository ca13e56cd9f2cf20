package dev.sluice.app.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One mapping of the file. Values are read as text, with each {@code ${NAME}} replaced from the environment. */
final class Section {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private final JsonNode node;
    private final String path;
    private final Map<String, String> environment;

    Section(JsonNode node, String path, Map<String, String> environment) {
        this.node = node;
        this.path = path;
        this.environment = environment;
        if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
            throw new IllegalArgumentException((path.isEmpty() ? "the file" : path) + " should hold keys and values");
        }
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
        return node.properties().stream().map(Map.Entry::getKey).toList();
    }

    boolean isSection(String key) {
        return node.path(key).isObject();
    }

    Section section(String key) {
        return new Section(node.path(key), pathOf(key), environment);
    }

    <T> Optional<T> value(String key, Function<String, T> parser) {
        JsonNode value = node.get(key);
        if (value == null) return Optional.empty();
        return Optional.of(at(key, () -> {
            if (value.isNull() || !value.isValueNode()) throw new IllegalArgumentException("expected a single value");
            return parser.apply(VARIABLE.matcher(value.asText())
                    .replaceAll(match -> Matcher.quoteReplacement(variable(match.group(1)))));
        }));
    }

    Optional<String> text(String key) {
        return value(key, text -> text);
    }

    <T> T required(String key, Function<String, T> parser) {
        return value(key, parser).orElseThrow(() -> new IllegalArgumentException(pathOf(key) + " is missing"));
    }

    /** Builds something from a key's value, and names the key if that fails. */
    <T> T at(String key, Supplier<T> build) {
        try {
            return build.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(pathOf(key) + ": " + e.getMessage(), e);
        }
    }

    private String variable(String name) {
        String value = environment.get(name);
        if (value == null) throw new IllegalArgumentException("the environment variable " + name + " is not set");
        return value;
    }

    private String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
