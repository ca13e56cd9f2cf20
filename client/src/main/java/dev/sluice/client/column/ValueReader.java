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

    /** Reads each row of a block as a record or a plain class, or its only column as {@code type}. */
    static ValueReader of(Block block, Class<?> type) {
        if (RecordShape.describes(type)) return RecordShape.of(type).reader(block.names(), block.columns());
        if (block.columns().size() == 1) return of(block.columns().getFirst(), type);
        throw new IllegalArgumentException(
                "the columns " + block.names() + " need a record, not " + type.getSimpleName());
    }

    /** Reads the rows that a column has now. After it is refilled, it needs a new reader. */
    static ValueReader of(Column column, Type type) {
        return Conversions.reader(column, type);
    }
}
