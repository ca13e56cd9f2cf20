package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.JsonScanner;

/** Fills one slot from a field, and names the column and the value if they do not fit. */
final class SlotDecoder implements ValueDecoder {
    private final Slots slots;
    private final int slot;
    private final String path;
    private final ValueDecoder value;
    private final boolean nullable;

    SlotDecoder(Slots slots, int slot, String path, ValueDecoder value) {
        this.slots = slots;
        this.slot = slot;
        this.path = path;
        this.value = value;
        nullable = slots.column(slot).isNullable();
    }

    @Override
    public void read(JsonScanner in) {
        slots.claim(slot);
        if (in.peek() == 'n') {
            in.skipValue();
            if (nullable) slots.column(slot).appendZero();
            else slots.appendDefault(slot);
            return;
        }
        int start = in.position();
        try {
            // The usual case, spelled out so that it costs one virtual call and not two.
            if (value instanceof ScalarDecoder scalar) scalar.append(in.value());
            else value.read(in);
        } catch (IllegalArgumentException e) {
            throw refusal(path, in, start, e);
        }
    }

    static BadMessageException refusal(String column, JsonScanner in, int valueStart, IllegalArgumentException cause) {
        return new BadMessageException(
                "column " + column + ", value " + in.excerpt(valueStart) + ": " + cause.getMessage(), cause);
    }
}
