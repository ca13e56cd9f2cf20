package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.JsonCursor;
import java.util.HashMap;
import java.util.Map;

/** What the decoders of one batch's columns share. */
final class DecodeContext {
    /** Small JSON can make large columns: each {@code 0,} takes 32 bytes as an Int256. */
    private static final long MAX_DECODED_BYTES = 64 << 20;

    private static final int ELEMENTS_PER_CHECK = 256;
    private static final int MAX_NAMED_FIELDS = 1000;
    private static final int MAX_NAME_LENGTH = 200;

    /** How often one unknown field was seen. */
    static final class Counter {
        long count;
        /** The reading that saw it last, and the count before that one. */
        long reading;

        long countBefore;
    }

    private final Rows rows;
    private final boolean rejectUnknownFields;
    private final Map<String, Counter> unknownFields = new HashMap<>();
    private long reading;
    private int elements;
    private int trials;
    private long bytesAtFirstCheck;
    private boolean sawLooseName;
    private boolean checksForExactNames;

    DecodeContext(Rows rows, boolean rejectUnknownFields) {
        this.rows = rows;
        this.rejectUnknownFields = rejectUnknownFields;
    }

    void beginMessage() {
        reading++;
        elements = 0;
    }

    /** Takes back the unknown fields of a message that is about to be read again. */
    void forgetMessage() {
        for (Counter counter : unknownFields.values()) {
            if (counter.reading == reading) counter.count = counter.countBefore;
        }
    }

    /** Counts a row or an element of the message, and refuses the message once it has grown too large. */
    void countElement() {
        if (++elements % ELEMENTS_PER_CHECK == 0) checkSize();
    }

    private void checkSize() {
        long bytes = rows.block().byteSize();
        if (elements == ELEMENTS_PER_CHECK) bytesAtFirstCheck = bytes;
        if (bytes - bytesAtFirstCheck > MAX_DECODED_BYTES)
            throw new BadMessageException("the message takes over 64 MiB as columns");
    }

    /** What to do with the value of a field that has no column. */
    ValueDecoder unknownField(String path) {
        String name = path.length() > MAX_NAME_LENGTH ? path.substring(0, MAX_NAME_LENGTH) + "..." : path;
        if (rejectUnknownFields) {
            return in -> {
                throw new BadMessageException("the field " + name + " has no column");
            };
        }
        Counter counter = counter(name);
        return in -> {
            if (trials > 0) throw new BadMessageException("the field " + name + " has no column");
            in.skipValue();
            if (counter.reading != reading) counter.countBefore = counter.count;
            counter.reading = reading;
            counter.count++;
        };
    }

    Counter counter(String name) {
        boolean named = unknownFields.size() < MAX_NAMED_FIELDS || unknownFields.containsKey(name);
        return unknownFields.computeIfAbsent(named ? name : "(others)", unused -> new Counter());
    }

    /** Reads a value with no field left out, since another member of a Variant may have room for all. */
    void readWhole(ValueDecoder decoder, JsonCursor in) {
        trials++;
        try {
            decoder.read(in);
        } finally {
            trials--;
        }
    }

    Map<String, Long> takeUnknownFields() {
        Map<String, Long> counts = new HashMap<>();
        unknownFields.forEach((name, counter) -> {
            if (counter.count > 0) counts.put(name, counter.count);
            counter.count = 0;
        });
        return counts;
    }

    void noteLooseName() {
        sawLooseName = true;
    }

    /** Whether a field that matches a column loosely must first make sure that no other field matches it exactly. */
    boolean checksForExactNames() {
        return checksForExactNames;
    }

    /** Turns that check on, and says whether this could change an outcome. */
    boolean startCheckingForExactNames() {
        if (!sawLooseName || checksForExactNames) return false;
        checksForExactNames = true;
        return true;
    }

    void stopCheckingForExactNames() {
        checksForExactNames = false;
    }
}
