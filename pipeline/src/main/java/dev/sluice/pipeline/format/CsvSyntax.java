package dev.sluice.pipeline.format;

import static java.util.Map.entry;

import dev.sluice.client.column.Column;
import dev.sluice.pipeline.decode.BadMessageException;
import java.util.Map;

/** CSV. A field keeps its quotes, and loses the spaces and tabs around it. */
final class CsvSyntax extends Syntax {
    private final char delimiter;

    CsvSyntax(char delimiter) {
        super('\'');
        this.delimiter = delimiter;
    }

    @Override
    Wire wire() {
        return new Wire(
                "CSV",
                "",
                delimiter,
                "\n",
                "\\N",
                Map.ofEntries(
                        entry("format_csv_delimiter", delimiter),
                        entry("format_csv_null_representation", "\\N"),
                        entry("format_csv_allow_single_quotes", 0),
                        entry("format_csv_allow_double_quotes", 1),
                        entry("input_format_csv_allow_whitespace_or_tab_as_delimiter", delimiter == '\t' ? 1 : 0),
                        entry("input_format_csv_detect_header", 0),
                        entry("input_format_csv_skip_first_lines", 0),
                        entry("input_format_csv_use_default_on_bad_values", 0),
                        entry("input_format_csv_allow_variable_number_of_columns", 0),
                        entry("input_format_csv_arrays_as_nested_csv", 0),
                        entry("input_format_csv_deserialize_separate_columns_into_tuple", 1)));
    }

    @Override
    boolean next(Fields row) {
        if (in.at == in.end) return false;
        byte[] bytes = in.bytes;
        int end = in.end;
        for (int at = in.at; ; at++) {
            int from = skipBlanks(at);
            int to;
            if (from < end && bytes[from] == '"') {
                to = closingQuote(from) + 1;
                at = skipBlanks(to);
            } else {
                for (at = from; at < end && bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r'; ) at++;
                for (to = at; to > from && isBlank(bytes[to - 1]); ) to--;
            }
            row.add(from, to);
            if (at == end || bytes[at] != delimiter) {
                in.at = afterLineEnd(at, from);
                return true;
            }
        }
    }

    private int closingQuote(int from) {
        byte[] bytes = in.bytes;
        for (int at = from + 1; at < in.end; at += bytes[at] == '"' ? 2 : 1) {
            if (bytes[at] == '"' && (at + 1 == in.end || bytes[at + 1] != '"')) return at;
        }
        throw new BadMessageException("a quote is never closed: " + Excerpt.of(bytes, from, in.end));
    }

    private int afterLineEnd(int at, int fieldStart) {
        int next = at < in.end && in.bytes[at] == '\r' ? at + 1 : at;
        if (next == in.end) return next;
        if (in.bytes[next] == '\n') return next + 1;
        throw new BadMessageException(
                (next > at ? "a carriage return has no line feed after it: " : "text follows a closing quote: ")
                        + Excerpt.of(in.bytes, fieldStart, in.end));
    }

    private int skipBlanks(int from) {
        int at = from;
        while (at < in.end && isBlank(in.bytes[at])) at++;
        return at;
    }

    private boolean isBlank(byte symbol) {
        return symbol == ' ' || (symbol == '\t' && delimiter != '\t');
    }

    @Override
    boolean isNull(int from, int to) {
        return to - from == 2 && in.bytes[from] == '\\' && in.bytes[from + 1] == 'N';
    }

    @Override
    boolean isDefault(int from, int to) {
        return from == to;
    }

    @Override
    boolean isDelimited() {
        return true;
    }

    @Override
    int wrapping(int from, int to, Column column) {
        return isQuoted(from, to) ? 1 : 0;
    }

    private boolean isQuoted(int from, int to) {
        return from < to && in.bytes[from] == '"';
    }

    @Override
    String text(int from, int to) {
        return isQuoted(from, to) ? super.text(from + 1, to - 1).replace("\"\"", "\"") : super.text(from, to);
    }
}
