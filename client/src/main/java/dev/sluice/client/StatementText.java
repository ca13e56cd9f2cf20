package dev.sluice.client;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.SqlToken;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the client needs to know of a statement's SQL. */
final class StatementText {
    private final String sql;
    private final List<SqlToken> tokens;

    StatementText(String sql) {
        this.sql = sql;
        tokens = SqlToken.scan(sql);
        while (!tokens.isEmpty() && tokens.getLast().isSymbol(';')) tokens.removeLast();
    }

    String sql() {
        return sql;
    }

    /** Whether the statement's effect stays on the connection. */
    boolean changesSession() {
        return isKeyword(0, "SET") || isKeyword(0, "USE") || isKeyword(1, "TEMPORARY") || isKeyword(3, "TEMPORARY");
    }

    /** Whether this is an INSERT after which the server waits for blocks. */
    boolean awaitsRows() {
        if (!isKeyword(0, "INSERT")) return false;
        boolean selects = tokens.stream().anyMatch(token -> token.isKeyword("SELECT"));
        return !selects && (isKeyword(tokens.size() - 1, "VALUES") || isKeyword(tokens.size() - 2, "FORMAT"));
    }

    /** A parameter's value as text. It passes through a column of its type, because the server checks no range. */
    String parameter(String name, @Nullable Object value) {
        String type = typeOf(name);
        try {
            if (type.equals("Identifier")) {
                if (value instanceof String identifier) return identifier;
                throw new IllegalArgumentException("an Identifier must be a String");
            }
            Column column = Column.of(type, ZoneOffset.UTC);
            if (value instanceof LocalDateTime && !type.contains("'")) {
                throw new IllegalArgumentException("a LocalDateTime needs a type that names its zone");
            }
            column.append(value);
            return ValueText.parameter(column, 0);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("parameter " + name + ": " + e.getMessage(), e);
        }
    }

    private String typeOf(String name) {
        for (int i = 0; i + 3 < tokens.size(); i++) {
            if (!tokens.get(i).isSymbol('{')
                    || !tokens.get(i + 1).text().equals(name)
                    || !tokens.get(i + 2).isSymbol(':')) continue;
            for (int end = i + 4; end < tokens.size(); end++) {
                if (tokens.get(end).isSymbol('}'))
                    return sql.substring(
                            tokens.get(i + 3).start(), tokens.get(end - 1).end());
            }
        }
        throw new IllegalArgumentException("the statement has no parameter {" + name + ":Type}");
    }

    private boolean isKeyword(int index, String keyword) {
        return index >= 0 && index < tokens.size() && tokens.get(index).isKeyword(keyword);
    }
}
