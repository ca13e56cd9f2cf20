package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.ValueReader;
import java.util.Spliterators;
import java.util.function.Consumer;

/** The rows of a result as Java objects. */
final class RowSpliterator<T> extends Spliterators.AbstractSpliterator<T> {
    private final Result result;
    private final Class<T> type;
    private ValueReader reader = unused -> null;
    private int row;
    private int rows;

    RowSpliterator(Result result, Class<T> type) {
        super(Long.MAX_VALUE, ORDERED);
        this.result = result;
        this.type = type;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The reader gives a T, or null for NULL.
    public boolean tryAdvance(Consumer<? super T> action) {
        if (row == rows) {
            Block block = result.next();
            if (block == null) return false;
            reader = ValueReader.of(block, type);
            row = 0;
            rows = block.rows();
        }
        action.accept((T) reader.read(row++));
        return true;
    }
}
