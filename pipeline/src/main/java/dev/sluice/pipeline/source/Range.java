package dev.sluice.pipeline.source;

/** The messages of a partition whose offsets are at least {@code from} and below {@code to}. */
public record Range(String partition, long from, long to) {
    public boolean contains(String otherPartition, long offset) {
        return offset >= from && offset < to && partition.equals(otherPartition);
    }
}
