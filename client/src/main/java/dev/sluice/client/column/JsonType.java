package dev.sluice.client.column;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The arguments of a {@code JSON} type.
 *
 * @param typed the paths that have a fixed type, in the order of their data
 */
record JsonType(
        int maxPaths, int maxTypes, SortedMap<String, TypeName> typed, List<String> skipped, List<String> patterns) {
    static final int DEFAULT_MAX_PATHS = 1024;

    static JsonType of(TypeName name) {
        int maxPaths = DEFAULT_MAX_PATHS;
        int maxTypes = DynamicColumn.DEFAULT_MAX_TYPES;
        SortedMap<String, TypeName> typed = new TreeMap<>(TypeName.BYTE_ORDER);
        List<String> skipped = new ArrayList<>();
        List<String> patterns = new ArrayList<>();
        for (int i = 0; i < name.arity(); i++) {
            List<SqlToken> tokens = name.argument(i);
            int size = tokens.size();
            if (size < 2) throw name.malformed();
            if (tokens.get(1).isSymbol('=')) {
                switch (tokens.getFirst().text()) {
                    case "max_dynamic_paths" -> maxPaths = name.number(tokens.subList(2, size), 0, Integer.MAX_VALUE);
                    case "max_dynamic_types" ->
                        maxTypes = name.number(tokens.subList(2, size), 0, DynamicColumn.MAX_TYPES);
                    default -> throw name.unsupported();
                }
            } else if (!tokens.getFirst().isKeyword("SKIP")) {
                int end = 1;
                while (end + 2 < size && tokens.get(end).isSymbol('.')) end += 2;
                typed.put(path(tokens.subList(0, end)), name.type(tokens.subList(end, size)));
            } else if (tokens.getLast().kind() == SqlToken.Kind.STRING) {
                patterns.add(tokens.getLast().text());
            } else {
                skipped.add(path(tokens.subList(1, size)));
            }
        }
        return new JsonType(maxPaths, maxTypes, typed, skipped, patterns);
    }

    private static String path(List<SqlToken> tokens) {
        return tokens.stream().map(SqlToken::text).collect(joining());
    }

    /** The name of a JSON type with these limits and further arguments, as the server writes it. */
    static String name(int maxPaths, int maxTypes, List<String> more) {
        List<String> arguments = new ArrayList<>();
        if (maxTypes != DynamicColumn.DEFAULT_MAX_TYPES) arguments.add("max_dynamic_types=" + maxTypes);
        if (maxPaths != DEFAULT_MAX_PATHS) arguments.add("max_dynamic_paths=" + maxPaths);
        arguments.addAll(more);
        return arguments.isEmpty() ? "JSON" : "JSON(" + String.join(", ", arguments) + ")";
    }

    /** The type of the objects in arrays. The server's {@code json.path[]} finds no other. */
    String nestedName() {
        return name(maxPaths / 4, maxTypes / 2, List.of());
    }

    /** Whether the type leaves out the path, or an object that the path is in. */
    boolean skips(String path, List<Pattern> compiled) {
        if (skipped.isEmpty() && compiled.isEmpty()) return false;
        for (int end = 0; end <= path.length(); end++) {
            if (end < path.length() && path.charAt(end) != '.') continue;
            String part = path.substring(0, end);
            if (skipped.contains(part)
                    || compiled.stream()
                            .anyMatch(pattern -> pattern.matcher(part).find())) return true;
        }
        return false;
    }
}
