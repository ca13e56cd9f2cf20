package dev.sluice.pipeline.decode;

import dev.sluice.client.column.StringColumn;
import dev.sluice.tables.TableColumn;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Rows as text for the server to parse. Each line holds the number of its row, from 0, and then a field for each parsed
 * column. A field that is left to its default holds a null.
 *
 * @param format the server's name for the format of the lines
 * @param expressions whether a field may be an SQL expression
 * @param settings what the server must parse them with
 * @param omitted the columns that no row gives a value
 * @param lines one for each row, with its line end
 * @param lineOfNulls makes a line that has the given number, and that always parses
 */
public record RowText(
        String format,
        boolean expressions,
        Map<String, Object> settings,
        List<TableColumn> parsed,
        List<TableColumn> omitted,
        StringColumn lines,
        IntFunction<String> lineOfNulls) {
    /** With expressions, a last field: an array of the places in {@link #parsed}, from 1, whose expression gave NULL, and zeros. */
    public static final String NULLS = "_sluice_nulls";
}
