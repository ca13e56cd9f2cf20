package dev.sluice.client.sql;

/** Quotes text for use in a statement. Prefer query parameters where the grammar allows them. */
public final class Sql {
    private Sql() {}

    /** A database, table or column name, in backquotes. */
    public static String identifier(String name) {
        return quote(name, '`');
    }

    /** A string literal. */
    public static String string(String text) {
        return quote(text, '\'');
    }

    /** Text as a tab-separated field holds it: backslashes, tabs and line ends are escaped. */
    public static String escape(String text) {
        return text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0");
    }

    private static String quote(String text, char quote) {
        return quote + escape(text).replace(String.valueOf(quote), "\\" + quote) + quote;
    }
}
