package dev.sluice.client.column;

import dev.sluice.client.mapping.JsonNumbers;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads JSON text (RFC 8259) into maps, lists and plain values. */
final class JsonParser {
    private static final Pattern BARE = Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final Pattern ESCAPE = Pattern.compile("[\"\\\\/bfnrt]|u\\p{XDigit}{4}");

    private final String text;
    private int at;

    private JsonParser(String text) {
        this.text = text;
    }

    static Map<String, @Nullable Object> object(String text) {
        var parser = new JsonParser(text);
        parser.expect('{');
        Map<String, @Nullable Object> object = parser.members(1);
        parser.skipSpace();
        if (parser.at < text.length()) throw parser.expected("the end");
        return object;
    }

    private @Nullable Object value(int depth) {
        if (depth > TypeName.MAX_DEPTH)
            throw new IllegalArgumentException("the JSON is nested over " + TypeName.MAX_DEPTH + " deep");
        if (skip('{')) return members(depth + 1);
        if (skip('[')) return elements(depth + 1);
        if (skip('"')) return string();
        String word = match(BARE, "a value");
        return switch (word) {
            case "null" -> null;
            case "true" -> true;
            case "false" -> false;
            default -> JsonNumbers.parse(word);
        };
    }

    private Map<String, @Nullable Object> members(int depth) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        if (skip('}')) return members;
        do {
            expect('"');
            String key = string();
            expect(':');
            if (members.containsKey(key)) throw JsonPaths.twice(key);
            members.put(key, value(depth));
        } while (skip(','));
        expect('}');
        return members;
    }

    private List<@Nullable Object> elements(int depth) {
        List<@Nullable Object> elements = new ArrayList<>();
        if (skip(']')) return elements;
        do {
            elements.add(value(depth));
        } while (skip(','));
        expect(']');
        return elements;
    }

    private String string() {
        var string = new StringBuilder();
        while (at < text.length() && text.charAt(at) >= ' ') {
            char c = text.charAt(at++);
            if (c == '"') return string.toString();
            string.append(c == '\\' ? unescape(match(ESCAPE, "an escape")) : c);
        }
        throw expected("a closing quote");
    }

    private static char unescape(String escape) {
        if (escape.length() > 1) return (char) HexFormat.fromHexDigits(escape, 1, 5);
        return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape));
    }

    private String match(Pattern pattern, String what) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) throw expected(what);
        at = matcher.end();
        return matcher.group();
    }

    private void skipSpace() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) at++;
    }

    private boolean skip(char symbol) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == symbol;
        if (found) at++;
        return found;
    }

    private void expect(char symbol) {
        if (!skip(symbol)) throw expected("'" + symbol + "'");
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("not a JSON object: expected " + what + " at character " + (at + 1));
    }
}
