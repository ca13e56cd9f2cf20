package dev.sluice.pipeline.avro;

import dev.sluice.pipeline.json.TimeCount;

/** How to read one value. The steps of a recursive schema form a cycle, so they are filled in after they are made. */
final class Step {
    enum Action {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        ENUM,
        INT_TIME,
        LONG_TIME,
        DECIMAL,
        BIG_DECIMAL,
        UUID,
        DURATION,
        UNION,
        RECORD,
        ARRAY,
        MAP
    }

    /** The size of bytes that say their own. */
    static final int ANY_SIZE = -1;

    final Action action;
    /** A record's fields, a union's branches, or the one step for all elements. */
    Step[] parts = {};
    /** Where its fields' names or its symbols begin among the plan's names. */
    int firstName;
    /** How many bytes it is fixed to, or how many symbols it has. */
    int size = ANY_SIZE;

    int scale;
    TimeCount time = TimeCount.MILLIS;

    Step(Action action) {
        this.action = action;
    }
}
