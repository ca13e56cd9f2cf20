package dev.sluice.pipeline.format;

import dev.sluice.client.column.Column;
import java.util.Map;
import java.util.regex.Pattern;

/** Values whose fields may be any SQL expression. The server gets them as they are written. */
final class ExpressionSyntax extends ValuesSyntax {
    private static final Pattern CONSTANT = Pattern.compile("(?i)[-+.\\d]+(e[-+]?\\d+)?|null|true|false");

    private final Literals field = new Literals('\'');

    @Override
    Wire wire() {
        return new Wire("Values", "(", ',', ")\n", "NULL", Map.of(FormatDecoding.EXPRESSIONS, 1));
    }

    @Override
    int endOfField(int from) {
        int to = in.at;
        while (!isAtEndOfField()) {
            if (!in.skip(':')) in.skipValue();
            to = in.at;
        }
        return to;
    }

    /** Any word but a constant counts, since only the server knows what it stands for. */
    @Override
    boolean mayVary(int from, int to) {
        field.reset(in.bytes, from, to);
        while (field.peek() != Literals.END) {
            int start = field.at;
            if ("()[]{},:".indexOf(in.bytes[start]) >= 0) {
                field.at++;
            } else {
                field.skipValue();
                if (in.bytes[start] != '\''
                        && !CONSTANT.matcher(text(start, field.at)).matches()) return true;
            }
        }
        return false;
    }

    @Override
    void write(int from, int to, Column column, Line line) {
        line.add(in.bytes, from, to);
    }
}
