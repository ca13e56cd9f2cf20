package dev.sluice.client.column;

import dev.sluice.client.mapping.RecordShape;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Reads rows as a chosen Java type, exactly or not at all. */
@FunctionalInterface
public interface ValueReader {
    /**
     * The value of {@code row}.
     *
     * @throws IllegalArgumentException if the Java type cannot hold it
     */
    @Nullable
    Object read(int row);

    /**
     * Reads each row of a block as a record or a plain class, or its only column as {@code type}. An only column of JSON
     * fills the record itself, unless a field has its name.
     */
    static ValueReader of(Block block, Class<?> type) {
        if (RecordShape.describes(type)) {
            RecordShape shape = RecordShape.of(type);
            boolean whole = block.columns().size() == 1
                    && block.columns().getFirst() instanceof JsonColumn
                    && !shape.takes(block.names().getFirst());
            if (!whole) return shape.reader(block.names(), block.columns());
        }
        if (block.columns().size() == 1) return of(block.columns().getFirst(), type);
        throw new IllegalArgumentException(
                "the columns " + block.names() + " need a record, not " + type.getSimpleName());
    }

    /** Reads the rows that a column has now. After it is refilled, it needs a new reader. */
    static ValueReader of(Column column, Type type) {
        return Conversions.reader(column, type);
    }
}
