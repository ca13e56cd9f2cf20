package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.ValueReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
        if (type == Row.class) result.keepBlocks();
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        if (!hasNext()) return false;
        action.accept(next());
        return true;
    }

    @Override
    public void forEachRemaining(Consumer<? super T> action) {
        while (hasNext()) action.accept(next());
    }

    List<T> list() {
        List<T> list = new ArrayList<>();
        while (hasNext()) list.add(next());
        return Collections.unmodifiableList(list);
    }

    T one() {
        if (!hasNext()) throw new IllegalArgumentException("expected one row, but the result has none");
        T only = next();
        if (hasNext()) throw new IllegalArgumentException("expected one row, but the result has more");
        if (only == null) throw new IllegalArgumentException("expected a value, but the result is NULL");
        return only;
    }

    private boolean hasNext() {
        return row < rows || nextBlock();
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The reader gives a T, or null for NULL.
    private T next() {
        return (T) reader.read(row++);
    }

    private boolean nextBlock() {
        Block block = result.next();
        if (block == null) return false;
        reader = type == Row.class ? Row.reader(block) : ValueReader.of(block, type);
        row = 0;
        rows = block.rows();
        return true;
    }
}
