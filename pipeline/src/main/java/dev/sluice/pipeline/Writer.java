package dev.sluice.pipeline;

import dev.sluice.client.ClickHouse;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The account that inserts a pipeline's rows. The pipeline's own account still settles batches and writes dead letters.
 *
 * @param client is asked for each try, so that a password can change
 * @param settings go with each insert, except those that the pipeline pins
 */
public record Writer(Supplier<ClickHouse> client, Map<String, String> settings) {
    static Writer of(ClickHouse db) {
        return new Writer(() -> db, Map.of());
    }
}
