package dev.sluice.tables;

import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads how a piece of SQL is nested. */
public final class Brackets {
    private Brackets() {}

    /** Whether the text is one expression, which cannot reach out of the brackets that it is put in. */
    public static boolean holdOneExpression(String text) {
        // An unclosed quote or comment would swallow this bracket.
        List<SqlToken> tokens = SqlToken.scan(text + "\n)");
        if (tokens.size() < 2 || tokens.getLast().start() <= text.length()) return false;
        int depth = 0;
        for (SqlToken token : tokens.subList(0, tokens.size() - 1)) {
            depth += nesting(token);
            boolean ends = token.isSymbol(',') || Stream.of("AS", "SELECT").anyMatch(token::isKeyword);
            if (depth < 0 || token.isSymbol(';') || (depth == 0 && ends)) return false;
        }
        return depth == 0;
    }

    /** What stands between the commas in {@code (a, b)}, or empty if the text is not one pair of brackets. */
    public static List<String> items(String text) {
        List<SqlToken> tokens = SqlToken.scan(text);
        boolean enclosed =
                !tokens.isEmpty() && tokens.getFirst().isSymbol('(') && closing(tokens, 0) == tokens.size() - 1;
        return enclosed ? items(text, tokens, 0) : List.of();
    }

    /** What stands between the commas of the bracket that the token at {@code opening} opens. */
    static List<String> items(String text, List<SqlToken> tokens, int opening) {
        List<String> items = new ArrayList<>();
        int from = tokens.get(opening).end();
        int depth = 0;
        for (SqlToken token : tokens.subList(opening, Math.min(closing(tokens, opening) + 1, tokens.size()))) {
            depth += nesting(token);
            if (depth == 0 || (depth == 1 && token.isSymbol(','))) {
                items.add(text.substring(from, token.start()).strip());
                from = token.end();
            }
        }
        return items;
    }

    /** The index of the token that closes this bracket, or the number of tokens if none does. */
    static int closing(List<SqlToken> tokens, int opening) {
        int at = opening;
        for (int depth = 1; depth > 0 && ++at < tokens.size(); ) depth += nesting(tokens.get(at));
        return at;
    }

    /** 1 if the token opens a bracket, -1 if it closes one, and otherwise 0. */
    public static int nesting(SqlToken token) {
        if (token.isSymbol('(') || token.isSymbol('[')) return 1;
        return token.isSymbol(')') || token.isSymbol(']') ? -1 : 0;
    }
}
