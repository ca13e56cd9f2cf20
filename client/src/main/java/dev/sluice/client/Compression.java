package dev.sluice.client;

/** How blocks are sent. Unless it is off, the server's {@code network_compression_method} chooses that of replies. */
public enum Compression {
    /** Fast. */
    LZ4,
    /** Smaller and slower. */
    ZSTD,
    /** Off, in both directions. */
    NONE,
    /** {@link #NONE} if every host is this machine, and else {@link #LZ4}. */
    AUTO
}
