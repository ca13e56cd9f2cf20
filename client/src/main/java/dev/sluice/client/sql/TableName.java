package dev.sluice.client.sql;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A table's name.
 *
 * @param database empty for the connection's current database
 */
public record TableName(String database, String table) {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_]\\w*");

    /** Reads {@code table} or {@code database.table}. A part that holds a dot goes in backquotes. */
    public static TableName parse(String text) {
        List<String> parts =
                text.contains("`") || text.contains("\"") ? quotedParts(text) : List.of(text.split("\\.", -1));
        if (parts.isEmpty() || parts.size() > 2 || parts.contains("")) {
            throw new IllegalArgumentException(
                    Sql.string(text) + " is not a table name: write table or database.table");
        }
        return new TableName(parts.size() == 2 ? parts.getFirst() : "", parts.getLast());
    }

    private static List<String> quotedParts(String text) {
        List<SqlToken> tokens = SqlToken.scan(text);
        boolean qualified = tokens.size() == 3 && tokens.get(1).isSymbol('.');
        if (qualified) return List.of(tokens.getFirst().text(), tokens.getLast().text());
        return tokens.size() == 1 ? List.of(tokens.getFirst().text()) : List.of();
    }

    /** The name, quoted for a statement. */
    public String sql() {
        return (database.isEmpty() ? "" : Sql.identifier(database) + ".") + Sql.identifier(table);
    }

    /** The name as {@link #parse} reads it, quoted only where it must be. */
    @Override
    public String toString() {
        return (database.isEmpty() ? "" : display(database) + ".") + display(table);
    }

    private static String display(String part) {
        return PLAIN.matcher(part).matches() ? part : Sql.identifier(part);
    }
}
