package dev.sluice.client.mapping;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends rows to a block, each whole or not at all. */
public abstract sealed class RowWriter {
    final Block block;
    final Column[] columns;

    private RowWriter(Block block) {
        this.block = block;
        columns = block.columns().toArray(new Column[0]);
    }

    /** A writer of rows that are each an {@code Object[]} or a {@code List}, with a value for each column. */
    public static RowWriter positional(Block block) {
        return new Positional(block);
    }

    /** A writer of objects of one class, which {@code appender} takes apart: {@code (Column[], Object)void}. */
    static RowWriter shaped(Block block, Class<?> type, MethodHandle appender) {
        return new Shaped(block, type, appender);
    }

    /**
     * Adds a row, which an error calls by its {@code number}.
     *
     * @throws IllegalArgumentException if it does not fit; the block is then as it was
     */
    public abstract void append(@Nullable Object row, long number);

    /** Undoes a row that failed. Columns are filled in order, so the first that has not grown refused it. */
    final RuntimeException undo(long number, Throwable cause, int rowsBefore) {
        int failed = 0;
        while (failed < columns.length - 1 && columns[failed].size() > rowsBefore) failed++;
        block.truncate(rowsBefore);
        if (cause instanceof Error error) throw error;
        return ColumnWriter.refusal(number, block.names().get(failed), cause);
    }

    static IllegalArgumentException wrongClass(long number, @Nullable Object row, String wanted) {
        String given = row == null ? "null" : "a " + row.getClass().getTypeName();
        return new IllegalArgumentException("row " + number + " is " + given + ", not " + wanted);
    }

    private static final class Positional extends RowWriter {
        Positional(Block block) {
            super(block);
        }

        @Override
        public void append(@Nullable Object row, long number) {
            List<?> values;
            if (row instanceof Object[] array) values = Arrays.asList(array);
            else if (row instanceof List<?> list) values = list;
            else throw wrongClass(number, row, "an Object[] or a List");
            if (values.size() != columns.length)
                throw new IllegalArgumentException(
                        "row " + number + " has " + values.size() + " values for the columns " + block.names());
            int before = columns[0].size();
            try {
                for (int i = 0; i < columns.length; i++) columns[i].append(values.get(i));
            } catch (RuntimeException | Error e) {
                throw undo(number, e, before);
            }
        }
    }

    private static final class Shaped extends RowWriter {
        private final Class<?> type;
        private final MethodHandle appender;

        Shaped(Block block, Class<?> type, MethodHandle appender) {
            super(block);
            this.type = type;
            this.appender = appender;
        }

        @Override
        public void append(@Nullable Object row, long number) {
            // The fields that a subclass adds would be lost.
            if (row == null || row.getClass() != type)
                throw wrongClass(number, row, "a " + type.getTypeName() + " like the first");
            int before = columns[0].size();
            try {
                appender.invokeExact(columns, row);
            } catch (Throwable e) {
                throw undo(number, e, before);
            }
        }
    }
}
