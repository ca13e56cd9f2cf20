package dev.sluice.pipeline.state;

import net.jpountz.lz4.LZ4Factory;

/**
 * The messages of an entry, as the database holds them. SQLite writes each byte twice and reads it twice, so LZ4 costs less
 * than it saves.
 *
 * @param unpacked their size if they are an LZ4 block, and otherwise 0
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
record StoredEntry(byte[] bytes, int unpacked) {
    /** Less than this takes one page either way. */
    private static final int MIN_PACKED_BYTES = 8 << 10;

    static StoredEntry of(byte[] messages) {
        if (messages.length < MIN_PACKED_BYTES) return new StoredEntry(messages, 0);
        byte[] packed = LZ4Factory.fastestInstance().fastCompressor().compress(messages);
        return packed.length < messages.length
                ? new StoredEntry(packed, messages.length)
                : new StoredEntry(messages, 0);
    }

    byte[] messages() {
        return unpacked == 0
                ? bytes
                : LZ4Factory.fastestInstance().safeDecompressor().decompress(bytes, unpacked);
    }
}
