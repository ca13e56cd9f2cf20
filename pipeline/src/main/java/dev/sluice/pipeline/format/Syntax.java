package dev.sluice.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.column.Column;
import java.util.Map;

/** Splits messages of one text format into rows and fields, and knows how the server is to get those fields. */
abstract sealed class Syntax permits CsvSyntax, TsvSyntax, ValuesSyntax, JsonSyntax {
    /**
     * How a row is written for the server.
     *
     * @param settings pin all that decides where the server ends a field, whatever the user's profile says
     */
    record Wire(
            String format,
            String rowStart,
            char separator,
            String rowEnd,
            String nullText,
            Map<String, Object> settings) {}

    /** The message, read as far as the rows that were given out. */
    final Literals in;

    Syntax(char literalQuote) {
        in = new Literals(literalQuote);
    }

    static Syntax of(Format.Family family, Parsing parsing) {
        return switch (family) {
            case CSV -> new CsvSyntax(parsing.csvDelimiter());
            case TSV -> new TsvSyntax(parsing.allowsCrlfInTsv(), parsing.exact());
            case VALUES -> parsing.allowsExpressions() ? new ExpressionSyntax() : new ValuesSyntax();
            case JSON_OBJECTS, JSON_ARRAYS -> new JsonSyntax(family == Format.Family.JSON_OBJECTS);
            case ROW_BINARY, ROW_BINARY_WITH_DEFAULTS, NATIVE ->
                throw new IllegalArgumentException(family + " is not text");
        };
    }

    abstract Wire wire();

    void begin(byte[] bytes, int from, int to) {
        in.reset(bytes, from, to);
    }

    /** Adds the fields of the next row, and says whether there was one. */
    abstract boolean next(Fields row);

    abstract boolean isNull(int from, int to);

    /** Whether the field asks for its column's default, even where that column is Nullable. */
    boolean isDefault(int from, int to) {
        return false;
    }

    /** Whether rows are lines, in which a plain value stands as it is. Elsewhere every field is a literal. */
    boolean isDelimited() {
        return false;
    }

    /** The bytes at each end of a field that are not part of the value, which only its column's type can then parse. */
    int wrapping(int from, int to, Column column) {
        return 0;
    }

    /** Whether a field may have another value when it is parsed again. */
    boolean mayVary(int from, int to) {
        return false;
    }

    /** Writes a field for the server. */
    void write(int from, int to, Column column, Line line) {
        line.add(in.bytes, from, to);
    }

    /** The text that a field of a header stands for. */
    String text(int from, int to) {
        return new String(in.bytes, from, to - from, UTF_8);
    }
}
