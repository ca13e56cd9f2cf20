package dev.sluice.tables;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an expression mentions. It may name too much, and never too little. */
final class Expressions {
    static final String ALL = "*";

    private static final Set<String> BARE_CLOCKS =
            Set.of("now", "today", "curdate", "current_date", "current_timestamp", "localtime", "localtimestamp");

    // A join, a table on the right of IN, a table after a comma, or a second FROM.
    private static final Pattern OTHER_TABLE = Pattern.compile(
            "(?<!ARRAY) JOIN | IN (\\( )?\\D\\S* \\. | FROM \\S+ \\. \\S+( AS \\S+)? ,| FROM [^(].* FROM [^(]");

    private Expressions() {}

    /** Everything that could be a column: {@code n.a} too, and {@link #ALL} where a pattern chooses columns. */
    static Set<String> names(String expression) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        Set<String> names = new HashSet<>();
        List<String> path = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (choosesColumns(tokens, i)) names.add(ALL);
            if (!tokens.get(i).isName() || isCall(tokens, i)) continue;
            if (i == 0 || !tokens.get(i - 1).isSymbol('.')) path.clear();
            // In t.n.a, any run of parts may be the column: a table can precede it, and a subcolumn follow it.
            for (String part : tokens.get(i).text().split("\\.", -1)) {
                path.add(part);
                for (int from = 0; from < path.size(); from++)
                    names.add(String.join(".", path.subList(from, path.size())));
            }
        }
        names.remove("");
        return names;
    }

    private static boolean choosesColumns(List<SqlToken> tokens, int at) {
        if (isCall(tokens, at)) return tokens.get(at).isKeyword("COLUMNS");
        if (!tokens.get(at).isSymbol('*') || at == 0) return false;
        if (at > 1 && tokens.get(at - 2).isKeyword("count") && isCall(tokens, at - 2)) return false;
        SqlToken before = tokens.get(at - 1);
        return Stream.of("SELECT", "DISTINCT", "BY").anyMatch(before::isKeyword)
                || ",.([".chars().anyMatch(symbol -> before.isSymbol((char) symbol));
    }

    /** Whether a view's query reads a table besides its source. The server writes each as {@code database.table}. */
    static boolean readsOtherTables(String query) {
        String shape = SqlToken.scan(query).stream().map(Expressions::shape).collect(joining(" "));
        return OTHER_TABLE.matcher(shape).find();
    }

    private static String shape(SqlToken token) {
        return switch (token.kind()) {
            case STRING -> "''";
            case QUOTED_NAME -> "name";
            case WORD, SYMBOL -> token.text();
        };
    }

    /** The functions that it may call, in lower case. */
    static Set<String> functions(String expression) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        return IntStream.range(0, tokens.size())
                .filter(i -> isCall(tokens, i) || mayBeBareFunction(tokens, i))
                .mapToObj(i -> tokens.get(i).text().toLowerCase(Locale.ROOT))
                .collect(toSet());
    }

    /** The text of each argument of the call that it begins with. */
    static List<String> arguments(String call) {
        List<SqlToken> tokens = SqlToken.scan(call);
        if (tokens.isEmpty() || !isCall(tokens, 0)) return List.of();
        return Brackets.items(call, tokens, 1).stream()
                .filter(argument -> !argument.isEmpty())
                .toList();
    }

    /** Whether it has any name that could be a column. */
    static boolean readsColumns(String expression) {
        List<SqlToken> tokens = SqlToken.scan(expression);
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.get(i).isName() && !isCall(tokens, i))
                .anyMatch(
                        i -> !Character.isDigit(expression.charAt(tokens.get(i).start())));
    }

    /** The clock needs no brackets, and nor does the function in {@code arrayMap(rand, a)}. */
    private static boolean mayBeBareFunction(List<SqlToken> tokens, int at) {
        if (!tokens.get(at).isName()) return false;
        return BARE_CLOCKS.contains(tokens.get(at).text().toLowerCase(Locale.ROOT))
                || (at > 1
                        && isCall(tokens, at - 2)
                        && tokens.get(at - 2).text().startsWith("array"));
    }

    /** The server writes a call with no space before its bracket, and {@code a AND (b OR c)} with one. */
    private static boolean isCall(List<SqlToken> tokens, int at) {
        if (!tokens.get(at).isName() || at + 1 == tokens.size()) return false;
        return tokens.get(at + 1).isSymbol('(')
                && tokens.get(at + 1).start() == tokens.get(at).end();
    }
}
