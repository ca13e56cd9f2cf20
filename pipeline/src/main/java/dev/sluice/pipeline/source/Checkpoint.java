package dev.sluice.pipeline.source;

/**
 * Where a partition stands.
 *
 * @param offset every message before this offset is delivered
 * @param announcement one line of ASCII about the batch that is under way from there, or empty; keep it as it is
 */
public record Checkpoint(String partition, long offset, String announcement) {}
