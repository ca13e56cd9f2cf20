package dev.sluice.pipeline.decode;

import dev.sluice.client.column.UnionColumn;
import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.Scalar;
import org.jspecify.annotations.Nullable;

/** Fills one slot from a field, and names the column and the value if they do not fit. */
final class SlotDecoder implements ValueDecoder {
    private final Slots slots;
    private final int slot;
    private final String path;
    private final ValueDecoder value;
    private final @Nullable ScalarDecoder scalar;
    private final boolean nullable;

    SlotDecoder(Slots slots, int slot, String path, ValueDecoder value) {
        this.slots = slots;
        this.slot = slot;
        this.path = path;
        this.value = value;
        scalar = value instanceof ScalarDecoder direct ? direct : null;
        // A Variant or a Dynamic can be NULL too, but the server gives it its default.
        nullable = slots.column(slot).isNullable() && !(slots.column(slot) instanceof UnionColumn);
    }

    @Override
    public void read(JsonCursor in) {
        slots.claim(slot);
        int start = in.position();
        try {
            Scalar plain = scalar == null ? null : in.plainValue();
            if (scalar != null && plain != null) scalar.take(plain);
            else readAny(in);
        } catch (IllegalArgumentException e) {
            throw refusal(path, in, start, e);
        }
    }

    private void readAny(JsonCursor in) {
        if (in.peek() != 'n') {
            value.read(in);
            return;
        }
        in.skipValue();
        if (nullable) slots.column(slot).appendZero();
        else slots.leaveToDefault(slot);
    }

    static BadMessageException refusal(String column, JsonCursor in, int valueStart, IllegalArgumentException cause) {
        return new BadMessageException(
                "column " + column + ", value " + in.excerpt(valueStart) + ": " + cause.getMessage(), cause);
    }
}
