package dev.sluice.pipeline.state;

/**
 * The queue's word that a parcel is synced.
 *
 * @param offset that of its first message; -1 for a duplicate of a parcel that format 1 took
 * @param duplicate whether the queue took it earlier, under the same key
 */
public record Receipt(long offset, boolean duplicate) {}
