package dev.sluice.gateway.dialect;

import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.format.Format;
import java.util.List;
import java.util.Map;

/**
 * All that an insert asks for, besides its data. Requests of one shape are checked once.
 *
 * @param table has no database if the sender's default one is meant
 * @param columns empty if the statement lists none
 * @param settings those that change what is stored
 */
public record Shape(Login login, TableName table, List<String> columns, String format, Map<String, String> settings) {
    /** Whether the meaning of its data depends on the order or the types of the table's columns. Text that names them does not. */
    public boolean leansOnTheTable() {
        return Format.find(format)
                .map(known -> known.isBinary() || (known.isPositional() && columns.isEmpty()))
                .orElse(true);
    }
}
