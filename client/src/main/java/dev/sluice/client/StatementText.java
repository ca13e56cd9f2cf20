package dev.sluice.client;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.SqlToken;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the client needs to know of a statement's SQL. */
final class StatementText {
    private static final List<String> SESSION_VERBS = List.of("SET", "USE", "BEGIN", "START", "EXECUTE");

    private final String sql;
    private final List<SqlToken> tokens;

    StatementText(String sql) {
        this.sql = sql;
        tokens = SqlToken.scan(sql);
    }

    String sql() {
        return sql;
    }

    /** Whether the statement's effect stays on the connection. */
    boolean changesSession() {
        return SESSION_VERBS.stream().anyMatch(verb -> isKeyword(0, verb))
                || isKeyword(1, "TEMPORARY")
                || isKeyword(3, "TEMPORARY");
    }

    boolean isInsert() {
        return isKeyword(0, "INSERT");
    }

    /** A parameter's value as text. It passes through a column of its type, because the server checks no range. */
    String parameter(String name, @Nullable Object value) {
        Set<String> types = typesOf(name);
        if (types.isEmpty()) throw new IllegalArgumentException("the statement has no parameter {" + name + ":Type}");
        try {
            Set<String> texts = types.stream().map(type -> text(type, value)).collect(toSet());
            if (texts.size() > 1) throw new IllegalArgumentException("one value cannot serve as each of " + types);
            return texts.iterator().next();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("parameter " + name + ": " + e.getMessage(), e);
        }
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
        return ValueText.parameter(column, 0);
    }

    /** Each type that the statement gives the parameter. */
    private Set<String> typesOf(String name) {
        Set<String> types = new LinkedHashSet<>();
        for (int i = 0; i + 3 < tokens.size(); i++) {
            if (!tokens.get(i).isSymbol('{')
                    || !tokens.get(i + 1).text().equals(name)
                    || !tokens.get(i + 1).isName()
                    || !tokens.get(i + 2).isSymbol(':')) continue;
            int end = i + 4;
            while (end < tokens.size() && !tokens.get(end).isSymbol('}')) end++;
            if (end < tokens.size())
                types.add(sql.substring(
                        tokens.get(i + 3).start(), tokens.get(end - 1).end()));
        }
        return types;
    }

    private boolean isKeyword(int index, String keyword) {
        return index < tokens.size() && tokens.get(index).isKeyword(keyword);
    }
}
