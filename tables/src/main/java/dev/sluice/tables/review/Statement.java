package dev.sluice.tables.review;

import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One statement's text, for what the server's syntax tree leaves out. */
record Statement(String text, List<SqlToken> tokens) {
    private static final List<String> BEFORE_THE_TABLE = List.of(
            "ALTER", "DELETE", "FROM", "UPDATE", "OPTIMIZE", "CREATE", "OR", "REPLACE", "TABLE", "IF", "NOT", "EXISTS");
    private static final Set<String> BEFORE_A_VALUE =
            Set.of("AND", "OR", "IN", "LIKE", "BETWEEN", "LIMIT", "OFFSET", "THEN", "ELSE");

    Statement(String text) {
        this(text, SqlToken.scan(text));
    }

    boolean beginsWith(String... verbs) {
        return Stream.of(verbs).anyMatch(tokens.getFirst()::isKeyword);
    }

    boolean has(String keyword) {
        return tokens.stream().anyMatch(token -> token.isKeyword(keyword));
    }

    /** The table that it changes or makes. */
    TableName table() {
        int at = 0;
        while (at + 1 < tokens.size() && BEFORE_THE_TABLE.stream().anyMatch(tokens.get(at)::isKeyword)) at++;
        return at + 2 < tokens.size() && tokens.get(at + 1).isSymbol('.')
                ? new TableName(tokens.get(at).text(), tokens.get(at + 2).text())
                : new TableName("", tokens.get(at).text());
    }

    /** Each {@code name = value} after the first of these keywords. */
    Map<String, String> assignmentsAfter(String keyword) {
        Map<String, String> assigned = new HashMap<>();
        IntStream.range(0, tokens.size() - 1)
                .dropWhile(i -> !tokens.get(i).isKeyword(keyword))
                .filter(i -> tokens.get(i).isSymbol('='))
                .forEach(i ->
                        assigned.put(tokens.get(i - 1).text(), tokens.get(i + 1).text()));
        return assigned;
    }

    /** The same, with one more setting. */
    String with(String setting) {
        return text + (has("SETTINGS") ? ", " : " SETTINGS ") + setting + " = 1";
    }

    /** The text of each call of a function. */
    List<String> callsOf(String function) {
        List<String> calls = new ArrayList<>();
        for (int i = 0; i + 1 < tokens.size(); i++) {
            if (tokens.get(i).isName()
                    && tokens.get(i).text().equalsIgnoreCase(function)
                    && tokens.get(i + 1).isSymbol('('))
                calls.add(text.substring(
                        tokens.get(i).start(),
                        tokens.get(closing(i + 1, '(', ')')).end()));
        }
        return calls;
    }

    /** The same with a constant for each {@code {name:Type}} and {@code ?}, which the parser would not take. */
    Statement withoutPlaceholders() {
        var plain = new StringBuilder();
        int copied = 0;
        for (int i = 1; i < tokens.size(); i++) {
            boolean named = tokens.get(i).isSymbol('{')
                    && i + 3 < tokens.size()
                    && tokens.get(i + 1).isName()
                    && tokens.get(i + 2).isSymbol(':');
            if (tokens.get(i).start() < copied
                    || !(named || (tokens.get(i).isSymbol('?') && expectsAValue(tokens.get(i - 1))))) continue;
            plain.append(text, copied, tokens.get(i).start())
                    .append(
                            named && tokens.get(i + 3).isKeyword("Identifier")
                                    ? tokens.get(i + 1).text()
                                    : "0");
            copied = tokens.get(named ? closing(i, '{', '}') : i).end();
        }
        return new Statement(plain.append(text, copied, text.length()).toString());
    }

    /** Elsewhere, a question mark is part of {@code a ? b : c}. */
    private static boolean expectsAValue(SqlToken before) {
        return before.kind() == SqlToken.Kind.SYMBOL
                ? !before.isSymbol(')') && !before.isSymbol(']') && !before.isSymbol('}')
                : BEFORE_A_VALUE.stream().anyMatch(before::isKeyword);
    }

    private int closing(int opening, char open, char close) {
        int at = opening;
        for (int depth = 1; depth > 0 && at + 1 < tokens.size(); ) {
            at++;
            if (tokens.get(at).isSymbol(open)) depth++;
            if (tokens.get(at).isSymbol(close)) depth--;
        }
        return at;
    }
}
