package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Column;
import java.util.List;
import java.util.function.IntConsumer;

/** The columns that one object fills: those of a row, or the elements of a tuple. Each gets exactly one value. */
final class Slots {
    private final List<String> names;
    private final List<Column> columns;
    private final IntConsumer appendDefault;
    /** The number of the object that last filled each slot, which saves clearing them; negative if it gave a null. */
    private final long[] filledBy;

    private long object;
    private int filled;
    private int nulls;

    static Slots ofRow(Rows rows) {
        return new Slots(rows.block().names(), rows.block().columns(), rows::appendDefault);
    }

    static Slots ofElements(List<String> names, List<Column> columns) {
        return new Slots(names, columns, slot -> columns.get(slot).appendZero());
    }

    private Slots(List<String> names, List<Column> columns, IntConsumer appendDefault) {
        this.names = names;
        this.columns = columns;
        this.appendDefault = appendDefault;
        filledBy = new long[columns.size()];
    }

    List<String> names() {
        return names;
    }

    Column column(int slot) {
        return columns.get(slot);
    }

    void begin() {
        object++;
        filled = 0;
        nulls = 0;
    }

    /** A number that differs for each object. */
    long object() {
        return object;
    }

    /** Notes that the caller appends this slot's value. */
    void claim(int slot) {
        if (Math.abs(filledBy[slot]) == object) throw twoValues(names.get(slot));
        fill(slot);
    }

    static BadMessageException twoValues(String name) {
        return new BadMessageException("the message has two values for " + name);
    }

    /** Notes that the caller appends a value in place of this slot's default. */
    void fill(int slot) {
        filledBy[slot] = object;
        filled++;
    }

    /** Leaves a claimed slot to its default after all. */
    void leaveToDefault(int slot) {
        filledBy[slot] = -object;
        filled--;
        nulls++;
    }

    boolean isFilled(int slot) {
        return filledBy[slot] == object;
    }

    boolean isEmpty() {
        return filled == 0 && nulls == 0;
    }

    /** Gives the slots that nobody filled their defaults. */
    void end() {
        if (filled == filledBy.length) return;
        for (int slot = 0; slot < filledBy.length; slot++) {
            if (!isFilled(slot)) appendDefault.accept(slot);
        }
    }
}
