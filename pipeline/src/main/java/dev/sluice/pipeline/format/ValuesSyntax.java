package dev.sluice.pipeline.format;

import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.pipeline.decode.BadMessageException;
import java.util.Map;

/**
 * Values, with literals only. The server gets them in another format, which reads the same literals and has no SQL parser
 * behind it. So no message can run a function or a subquery, whatever Sluice takes it for.
 */
sealed class ValuesSyntax extends Syntax permits ExpressionSyntax {
    ValuesSyntax() {
        super('\'');
    }

    @Override
    Wire wire() {
        return new Wire(
                "CustomSeparated",
                "",
                '\t',
                "\n",
                "NULL",
                Map.of(
                        "format_custom_escaping_rule", "Quoted",
                        "format_custom_field_delimiter", "\t",
                        "format_custom_row_before_delimiter", "",
                        "format_custom_row_after_delimiter", "\n",
                        "format_custom_row_between_delimiter", "",
                        "format_custom_result_before_delimiter", "",
                        "format_custom_result_after_delimiter", "",
                        "input_format_custom_detect_header", 0,
                        "input_format_custom_allow_variable_number_of_columns", 0));
    }

    @Override
    boolean next(Fields row) {
        if (in.skip(';') || in.peek() == Literals.END) {
            in.expectEnd();
            return false;
        }
        in.expect('(');
        do {
            int from = in.skipValue();
            row.add(from, endOfField(from));
        } while (in.skip(',') && in.peek() != ')');
        in.expect(')');
        in.skip(',');
        return true;
    }

    /** Goes on to the end of a field whose first value has been skipped, and says where that is. */
    int endOfField(int from) {
        int to = in.at;
        if (isAtEndOfField()) return to;
        throw new BadMessageException(
                "Values takes only literals here, not the expression " + Excerpt.of(in.bytes, from, in.end));
    }

    final boolean isAtEndOfField() {
        return in.peek() == ',' || in.peek() == ')' || in.peek() == Literals.END;
    }

    @Override
    boolean isNull(int from, int to) {
        return in.isWord(from, to, "null");
    }

    @Override
    boolean isDefault(int from, int to) {
        return in.isWord(from, to, "default");
    }

    /** Drivers quote decimals. A direct insert casts those, as it does an expression. */
    @Override
    int wrapping(int from, int to, Column column) {
        if (!Types.isNumber(column) || in.bytes[from] != '\'' || to - from == 2) return 0;
        for (int at = from + 1; at < to - 1; at++) {
            if ("0123456789.+-eE".indexOf(in.bytes[at]) < 0) return 0;
        }
        return 1;
    }

    @Override
    void write(int from, int to, Column column, Line line) {
        if (column instanceof BoolColumn && to - from == 1 && (in.bytes[from] == '0' || in.bytes[from] == '1')) {
            line.add(in.bytes[from] == '1' ? "true" : "false");
        } else {
            int quotes = wrapping(from, to, column);
            line.add(in.bytes, from + quotes, to - quotes);
        }
    }
}
