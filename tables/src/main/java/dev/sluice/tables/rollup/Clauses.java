package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.tables.Brackets;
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
        if (!Brackets.holdOneExpression(text)) throw notOne(text);
        List<SqlToken> tokens = SqlToken.scan(text);
        var line = new StringBuilder();
        int depth = 0;
        int end = tokens.getFirst().start();
        for (SqlToken token : tokens) {
            depth += Brackets.nesting(token);
            if (token.isKeyword("SELECT") || (depth == 0 && token.isKeyword("FROM"))) throw notOne(text);
            line.append(token.start() > end ? " " : "").append(text, token.start(), token.end());
            end = token.end();
        }
        if (hasControls(line.toString())) throw notOne(text);
        return line.toString();
    }

    private static boolean hasControls(String text) {
        return text.chars().anyMatch(Character::isISOControl);
    }

    private static IllegalArgumentException notOne(String text) {
        return new IllegalArgumentException(Sql.string(text) + " is not one expression over the source's columns");
    }
}
