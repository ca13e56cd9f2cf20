package dev.sluice.client;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.SqlToken;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the client needs to know of a statement's SQL. */
final class StatementText {
    private static final List<String> SESSION_VERBS = List.of("SET", "USE", "BEGIN", "START", "EXECUTE");

    private static final List<String> READING_VERBS =
            List.of("SELECT", "WITH", "FROM", "SHOW", "DESCRIBE", "DESC", "EXISTS", "EXPLAIN");

    private final String sql;
    private final List<SqlToken> tokens;
    private final boolean awaitsRows;
    /** What stands in for the placeholders whose values no parameter can carry, by where they start. */
    private final SortedMap<Integer, Inlined> inlined = new TreeMap<>();

    private record Placeholder(String type, int start, int end) {}

    private record Inlined(int end, String expression) {}

    StatementText(String sql) {
        this.sql = sql;
        tokens = SqlToken.scan(sql);
        awaitsRows = endsWithValues();
    }

    String sql() {
        if (inlined.isEmpty()) return sql;
        var text = new StringBuilder(sql);
        inlined.reversed().forEach((start, value) -> text.replace(start, value.end, value.expression));
        return text.toString();
    }

    /** Whether the statement's effect stays on the connection. */
    boolean changesSession() {
        return isAnyKeyword(0, SESSION_VERBS) || isKeyword(1, "TEMPORARY") || isKeyword(3, "TEMPORARY");
    }

    boolean isInsert() {
        return isKeyword(0, "INSERT") || (isKeyword(0, "WITH") && has("INSERT", "INTO"));
    }

    /** Whether the statement has no effect, so that it may run twice. In doubt it has one. */
    boolean isRead() {
        int verb = 0;
        while (verb < tokens.size() && tokens.get(verb).isSymbol('(')) verb++;
        return isAnyKeyword(verb, READING_VERBS) && !has("INSERT", "INTO") && !has("PARALLEL", "WITH");
    }

    /** Whether it is surely an INSERT that does nothing until it is sent rows. */
    boolean awaitsRows() {
        return awaitsRows;
    }

    private boolean endsWithValues() {
        if (!isKeyword(0, "INSERT")) return false;
        for (int i = 1; i < tokens.size(); i++) {
            if (isKeyword(i, "SELECT") || isKeyword(i, "FORMAT") || isKeyword(i, "FROM")) return false;
            if (isKeyword(i, "VALUES")) return i == tokens.size() - 1;
        }
        return false;
    }

    /** A parameter's value as text. It passes through a column of its type, because the server checks no range. */
    String parameter(String name, @Nullable Object value) {
        List<Placeholder> placeholders = placeholders(name);
        if (placeholders.isEmpty())
            throw new IllegalArgumentException("the statement has no parameter {" + name + ":Type}");
        try {
            Set<String> types = new LinkedHashSet<>();
            for (Placeholder place : placeholders) {
                if (needsExpression(place.type))
                    inlined.put(place.start, new Inlined(place.end, text(place.type, value)));
                else types.add(place.type);
            }
            Set<String> texts = types.stream().map(type -> text(type, value)).collect(toSet());
            if (texts.size() > 1) throw new IllegalArgumentException("one value cannot serve as each of " + types);
            return texts.isEmpty() ? "" : texts.iterator().next();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("parameter " + name + ": " + e.getMessage(), e);
        }
    }

    private static boolean needsExpression(String type) {
        return !type.equals("Identifier") && ValueExpression.isNeeded(Column.of(type, ZoneOffset.UTC));
    }

    private static String text(String type, @Nullable Object value) {
        if (type.equals("Identifier")) {
            if (value instanceof String identifier) return identifier;
            throw new IllegalArgumentException("an Identifier must be a String");
        }
        String text = text(type, value, ZoneOffset.UTC);
        // The server's zone is not known yet, so the value must not depend on it, however deep it is nested.
        if (type.contains("DateTime") && !text.equals(text(type, value, ZoneOffset.ofHours(-1))))
            throw new IllegalArgumentException("a LocalDateTime needs a type that names its zone");
        return text;
    }

    private static String text(String type, @Nullable Object value, ZoneOffset serverZone) {
        Column column = Column.of(type, serverZone);
        column.append(value);
        return ValueExpression.isNeeded(column) ? ValueExpression.of(column, 0) : ValueText.parameter(column, 0);
    }

    /** Each place where the statement has the parameter. */
    private List<Placeholder> placeholders(String name) {
        List<Placeholder> places = new ArrayList<>();
        for (int i = 0; i + 3 < tokens.size(); i++) {
            if (!tokens.get(i).isSymbol('{')
                    || !tokens.get(i + 1).text().equals(name)
                    || !tokens.get(i + 1).isName()
                    || !tokens.get(i + 2).isSymbol(':')) continue;
            int end = i + 4;
            while (end < tokens.size() && !tokens.get(end).isSymbol('}')) end++;
            if (end >= tokens.size()) continue;
            String type =
                    sql.substring(tokens.get(i + 3).start(), tokens.get(end - 1).end());
            places.add(
                    new Placeholder(type, tokens.get(i).start(), tokens.get(end).end()));
        }
        return places;
    }

    private boolean has(String first, String second) {
        for (int i = 0; i < tokens.size(); i++) {
            if (isKeyword(i, first) && isKeyword(i + 1, second)) return true;
        }
        return false;
    }

    private boolean isAnyKeyword(int index, List<String> keywords) {
        for (String keyword : keywords) {
            if (isKeyword(index, keyword)) return true;
        }
        return false;
    }

    private boolean isKeyword(int index, String keyword) {
        return index < tokens.size() && tokens.get(index).isKeyword(keyword);
    }
}
