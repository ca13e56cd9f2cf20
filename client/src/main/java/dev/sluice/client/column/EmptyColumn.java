package dev.sluice.client.column;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type that holds no information, and sends a byte for each row that nobody reads. The only value of {@code Tuple()} is
 * the empty List. {@code Nothing} has none: it is the type of NULL, and of the elements of {@code []}.
 */
public final class EmptyColumn extends FixedWidthColumn {
    private final boolean tuple;

    EmptyColumn(String type, boolean tuple) {
        super(type, 1);
        this.tuple = tuple;
    }

    /** Whether the type is {@code Tuple()}. */
    public boolean isTuple() {
        return tuple;
    }

    @Override
    public @Nullable List<Object> get(int row) {
        return tuple ? List.of() : null;
    }

    @Override
    void appendValue(Object value) {
        if (!tuple || !(value instanceof List<?> list)) throw wrongClass(value);
        if (!list.isEmpty()) throw new IllegalArgumentException(list.size() + " values do not fit " + type());
        appendZero();
    }
}
