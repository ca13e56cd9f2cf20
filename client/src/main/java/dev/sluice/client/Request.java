package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement as it is sent. Parameter values are in the text form that the server parses.
 *
 * @param quiet whether to ask the server to send no profile events, which a {@code readonly=1} user may not
 */
record Request(
        String id,
        StatementText text,
        Map<String, String> settings,
        Map<String, String> parameters,
        Map<String, Block> tables,
        @Nullable TraceContext trace,
        boolean quiet) {}
