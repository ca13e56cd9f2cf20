package dev.sluice.tables;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.sql.SqlToken;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** What an expression mentions. It may name too much, and never too little. */
final class Expressions {
    private Expressions() {}

    static final String ALL = "*";

    /** Everything that could be a column: {@code n.a} too, and {@link #ALL} for a SELECT of all columns. */
    static Set<String> names(String expression) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        Set<String> names = new HashSet<>();
        String path = "";
        for (int i = 0; i < tokens.size(); i++) {
            SqlToken token = tokens.get(i);
            if (token.isSymbol('*')
                    && i > 0
                    && (tokens.get(i - 1).isKeyword("SELECT")
                            || tokens.get(i - 1).isSymbol(',')
                            || tokens.get(i - 1).isSymbol('.'))) names.add(ALL);
            if (!token.isName() || isCall(tokens, i)) continue;
            names.add(token.text());
            path = i > 0 && tokens.get(i - 1).isSymbol('.') ? path + "." + token.text() : token.text();
            names.add(path);
        }
        return names;
    }

    /** The functions that it calls, in lower case. */
    static Set<String> functions(String expression) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        return IntStream.range(0, tokens.size())
                .filter(i -> isCall(tokens, i))
                .mapToObj(i -> tokens.get(i).text().toLowerCase(Locale.ROOT))
                .collect(toSet());
    }

    /** The server writes a call with no space before its bracket, and {@code a AND (b OR c)} with one. */
    private static boolean isCall(List<SqlToken> tokens, int at) {
        if (!tokens.get(at).isName() || at + 1 == tokens.size()) return false;
        return tokens.get(at + 1).isSymbol('(')
                && tokens.get(at + 1).start() == tokens.get(at).end();
    }
}
