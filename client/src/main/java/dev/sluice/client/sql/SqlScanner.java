package dev.sluice.client.sql;

import dev.sluice.client.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class SqlScanner implements Iterator<SqlToken> {
    private static final Pattern HEREDOC = Pattern.compile("(\\$\\w*\\$)(.*?)\\1", Pattern.DOTALL);

    private final String sql;
    private final List<SqlToken> tokens = new ArrayList<>();
    private int at;
    private int given;

    SqlScanner(String sql) {
        this.sql = sql;
    }

    List<SqlToken> tokens() {
        scanUpTo(Integer.MAX_VALUE);
        return tokens;
    }

    @Override
    public boolean hasNext() {
        scanUpTo(given + 1);
        return given < tokens.size();
    }

    @Override
    public SqlToken next() {
        if (!hasNext()) throw new NoSuchElementException();
        return tokens.get(given++);
    }

    private void scanUpTo(int count) {
        while (at < sql.length() && tokens.size() < count) {
            char c = sql.charAt(at);
            if (Character.isWhitespace(c)) at++;
            else if (c != '$' && isWordPart(c)) word();
            else if (startsWith("--") || startsWith("//") || startsWith("# ") || startsWith("#!")) skipLine();
            else if (startsWith("/*")) skipComment();
            else if (c == '$') heredocOrWord();
            else if (c == '\'') quoted(Kind.STRING, c);
            else if (c == '`' || c == '"') quoted(Kind.QUOTED_NAME, c);
            else tokens.add(new SqlToken(Kind.SYMBOL, String.valueOf(c), at, ++at));
        }
    }

    private boolean startsWith(String text) {
        return sql.startsWith(text, at);
    }

    private void skipLine() {
        while (at < sql.length() && sql.charAt(at) != '\n') at++;
    }

    /** These comments nest. */
    private void skipComment() {
        int depth = 0;
        do {
            int change = startsWith("/*") ? 1 : startsWith("*/") ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0 && at < sql.length());
    }

    private void heredocOrWord() {
        Matcher heredoc = HEREDOC.matcher(sql).region(at, sql.length());
        if (!heredoc.lookingAt()) {
            word();
            return;
        }
        tokens.add(new SqlToken(Kind.STRING, heredoc.group(2), at, heredoc.end()));
        at = heredoc.end();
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
