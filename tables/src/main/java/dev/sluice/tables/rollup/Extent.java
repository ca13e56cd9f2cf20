package dev.sluice.tables.rollup;

/**
 * The parts of one partition, as {@code system.parts} shows them. Merges change only the last two values.
 *
 * @param value what the partition key is equal to; in a rollup's table, the id of the source's partition
 * @param firstBlock rises when the partition is replaced
 * @param lastBlock rises with every insert
 * @param mutation rises with every mutation
 * @param names a hash of the parts' names
 * @param modified when a part was last written, in seconds since 1970
 */
public record Extent(
        String id, String value, long firstBlock, long lastBlock, long mutation, long names, long modified) {}
