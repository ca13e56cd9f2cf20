package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.List;

/** The pieces of SQL that a declaration is made of. */
final class Clauses {
    private static final int MAX_LENGTH = 2000;

    private Clauses() {}

    /** The name of a column of the rollup. */
    static String name(String name) {
        if (name.isBlank() || name.startsWith("_") || name.contains("=") || hasControls(name)) {
            throw new IllegalArgumentException(Sql.string(name)
                    + " cannot name a column: it must not be blank, begin with _, or hold = or a control character");
        }
        return name;
    }

    /** One expression, on one line and without comments. It cannot reach out of the place where it is put. */
    static String expression(String text) {
        if (text.length() > MAX_LENGTH)
            throw new IllegalArgumentException("an expression may have " + MAX_LENGTH + " characters");
        // An unclosed quote would swallow this bracket.
        List<SqlToken> tokens = SqlToken.scan(text + "\n)");
        if (tokens.size() < 2 || !tokens.getLast().isSymbol(')')) throw notOne(text);
        tokens = tokens.subList(0, tokens.size() - 1);
        var line = new StringBuilder();
        int depth = 0;
        int end = tokens.getFirst().start();
        for (SqlToken token : tokens) {
            depth += nesting(token);
            boolean leaves = depth == 0 && (token.isSymbol(',') || token.isKeyword("AS") || token.isKeyword("FROM"));
            if (depth < 0 || leaves || token.isSymbol(';') || token.isKeyword("SELECT")) throw notOne(text);
            line.append(token.start() > end ? " " : "").append(text, token.start(), token.end());
            end = token.end();
        }
        if (depth != 0 || hasControls(line.toString())) throw notOne(text);
        return line.toString();
    }

    /** What stands between the commas in {@code (a, b)}, or empty if the text is not one pair of brackets. */
    static List<String> inBrackets(String text) {
        List<SqlToken> tokens = SqlToken.scan(text);
        if (tokens.isEmpty() || !tokens.getFirst().isSymbol('(')) return List.of();
        List<String> items = new ArrayList<>();
        int depth = 0;
        int from = tokens.getFirst().end();
        for (SqlToken token : tokens) {
            depth += nesting(token);
            if (depth == 0 && !token.equals(tokens.getLast())) return List.of();
            if (depth == 0 || (depth == 1 && token.isSymbol(','))) {
                items.add(text.substring(from, token.start()).strip());
                from = token.end();
            }
        }
        return items;
    }

    private static int nesting(SqlToken token) {
        if (token.isSymbol('(') || token.isSymbol('[')) return 1;
        return token.isSymbol(')') || token.isSymbol(']') ? -1 : 0;
    }

    private static boolean hasControls(String text) {
        return text.chars().anyMatch(Character::isISOControl);
    }

    private static IllegalArgumentException notOne(String text) {
        return new IllegalArgumentException(Sql.string(text) + " is not one expression over the source's columns");
    }
}
