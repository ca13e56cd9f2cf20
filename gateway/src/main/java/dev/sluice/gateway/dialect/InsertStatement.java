package dev.sluice.gateway.dialect;

import dev.sluice.client.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * {@code INSERT INTO table (columns) SETTINGS ... FORMAT format}.
 *
 * @param dataStart the index of the first byte after it
 */
record InsertStatement(
        TableName table, List<String> columns, Map<String, String> settings, String format, int dataStart) {}
