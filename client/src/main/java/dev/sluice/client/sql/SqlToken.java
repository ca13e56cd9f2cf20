package dev.sluice.client.sql;

import java.util.Iterator;
import java.util.List;

/**
 * One token of a statement, an expression or a type name.
 *
 * @param text the token's text, with any quoting removed
 * @param start where the token begins in the input
 * @param end where the input goes on after it
 */
public record SqlToken(Kind kind, String text, int start, int end) {
    /** What a token is. An operator is one {@code SYMBOL} for each character. */
    public enum Kind {
        /** A keyword, a bare name or a number. */
        WORD,
        /** A name in backquotes or double quotes. */
        QUOTED_NAME,
        /** A string literal. */
        STRING,
        /** Any other character. */
        SYMBOL
    }

    /** Splits {@code sql}, leaving out spaces and comments. An unclosed quote or comment runs to the end. */
    public static List<SqlToken> scan(String sql) {
        return new SqlScanner(sql).tokens();
    }

    /** As {@link #scan}, but reads only as far as the tokens that are asked for. */
    public static Iterator<SqlToken> iterate(String sql) {
        return new SqlScanner(sql);
    }

    /** Whether it is this character, outside any quotes. */
    public boolean isSymbol(char symbol) {
        return kind == Kind.SYMBOL && text.charAt(0) == symbol;
    }

    /** Whether it is this word, unquoted, in either case. */
    public boolean isKeyword(String keyword) {
        return kind == Kind.WORD && text.equalsIgnoreCase(keyword);
    }

    /** Whether it is a word or a quoted name. */
    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }
}
