package dev.sluice.client.sql;

import dev.sluice.client.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;

final class SqlScanner {
    private final String sql;
    private final List<SqlToken> tokens = new ArrayList<>();
    private int at;

    SqlScanner(String sql) {
        this.sql = sql;
    }

    List<SqlToken> tokens() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (Character.isWhitespace(c)) at++;
            else if (sql.startsWith("--", at) || sql.startsWith("# ", at)) skipPast("\n");
            else if (sql.startsWith("/*", at)) skipPast("*/");
            else if (c == '\'') quoted(Kind.STRING, c);
            else if (c == '`' || c == '"') quoted(Kind.QUOTED_NAME, c);
            else if (isWordPart(c)) word();
            else tokens.add(new SqlToken(Kind.SYMBOL, String.valueOf(c), at, ++at));
        }
        return tokens;
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, at + 2);
        at = found < 0 ? sql.length() : found + end.length();
    }

    private void word() {
        int start = at;
        while (at < sql.length() && isWordPart(sql.charAt(at))) at++;
        tokens.add(new SqlToken(Kind.WORD, sql.substring(start, at), start, at));
    }

    private void quoted(Kind kind, char quote) {
        int start = at++;
        var text = new StringBuilder();
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            boolean more = at < sql.length();
            if (c == '\\' && more) text.append(unescape(sql.charAt(at++)));
            else if (c != quote) text.append(c);
            else if (more && sql.charAt(at) == quote) text.append(sql.charAt(at++));
            else break;
        }
        tokens.add(new SqlToken(kind, text.toString(), start, at));
    }

    private static char unescape(char c) {
        int known = "btnfr0".indexOf(c);
        return known < 0 ? c : "\b\t\n\f\r\0".charAt(known);
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }
}
