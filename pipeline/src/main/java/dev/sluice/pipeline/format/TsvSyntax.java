package dev.sluice.pipeline.format;

import dev.sluice.client.sql.SqlToken;
import dev.sluice.pipeline.decode.BadMessageException;
import java.util.Map;

/** TabSeparated. A field keeps its escapes. */
final class TsvSyntax extends Syntax {
    private final boolean allowsCrlf;
    private final boolean exact;

    TsvSyntax(boolean allowsCrlf, boolean exact) {
        super('\'');
        this.allowsCrlf = allowsCrlf;
        this.exact = exact;
    }

    @Override
    Wire wire() {
        return new Wire(
                "TabSeparated",
                "",
                '\t',
                "\n",
                "\\N",
                Map.of(
                        "format_tsv_null_representation", "\\N",
                        "input_format_tsv_detect_header", 0,
                        "input_format_tsv_skip_first_lines", 0,
                        "input_format_tsv_empty_as_default", 0,
                        "input_format_tsv_crlf_end_of_line", 0,
                        "input_format_tsv_allow_variable_number_of_columns", 0));
    }

    @Override
    boolean next(Fields row) {
        if (in.at == in.end) return false;
        byte[] bytes = in.bytes;
        int end = in.end;
        int from = in.at;
        int at = from;
        while (at < end && bytes[at] != '\n') {
            byte symbol = bytes[at];
            if (symbol == '\\') {
                if (exact) checkNull(from, at);
                at = in.afterEscape(at);
            } else if (symbol == '\t') {
                row.add(from, at);
                from = ++at;
            } else if (symbol == '\r' && endsLine(at + 1)) {
                if (!allowsCrlf)
                    throw new BadMessageException("a line ends in CRLF, which takes input_format_tsv_crlf_end_of_line");
                row.add(from, at);
                in.at = Math.min(at + 2, end);
                return true;
            } else {
                at++;
            }
        }
        row.add(from, at);
        in.at = Math.min(at + 1, end);
        return true;
    }

    private boolean endsLine(int at) {
        return at == in.end || in.bytes[at] == '\n';
    }

    /** The server drops a {@code \N} that is only part of a field. */
    private void checkNull(int fieldStart, int at) {
        if (at + 1 == in.end || in.bytes[at + 1] != 'N') return;
        int next = at + 2;
        boolean last = endsLine(next) || in.bytes[next] == '\t' || (in.bytes[next] == '\r' && endsLine(next + 1));
        if (at > fieldStart || !last)
            throw new BadMessageException("\\N is only part of a field: " + Excerpt.of(in.bytes, fieldStart, in.end));
    }

    @Override
    boolean isNull(int from, int to) {
        return to - from == 2 && in.bytes[from] == '\\' && in.bytes[from + 1] == 'N';
    }

    @Override
    boolean isDelimited() {
        return true;
    }

    /** The escapes are those of an SQL string, in which only the quote is special besides. */
    @Override
    String text(int from, int to) {
        String escaped = super.text(from, to);
        if (escaped.indexOf('\\') < 0) return escaped;
        return SqlToken.scan("'" + escaped.replaceAll("(?s)(\\\\.)|(')", "$1$2$2") + "'")
                .getFirst()
                .text();
    }
}
