package dev.sluice.pipeline.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.EmptyColumn;
import dev.sluice.client.column.FixedStringColumn;
import dev.sluice.client.column.FixedWidthColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TupleColumn;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Makes the steps that append a row of one column to another. The types may differ, where the value then fits exactly; a step
 * throws {@link IllegalArgumentException} where it does not.
 *
 * @param spend hears how many bytes each value takes
 */
record ColumnCopy(LongConsumer spend) {
    /** Whether a row of the column is NULL. */
    static IntPredicate nulls(Column source) {
        return switch (source) {
            case NullableColumn nullable -> nullable::isNull;
            case LowCardinalityColumn coded when coded.isNullable() -> row -> coded.index(row) == 0;
            default -> row -> false;
        };
    }

    IntConsumer of(Column source, Column target) {
        IntConsumer value = present(source, target);
        if (!source.isNullable()) return value;
        IntPredicate isNull = nulls(source);
        return row -> {
            if (isNull.test(row)) target.append(null);
            else value.accept(row);
        };
    }

    private IntConsumer present(Column source, Column target) {
        if (source instanceof NullableColumn nullable) return present(nullable.values(), target);
        if (source instanceof LowCardinalityColumn coded) {
            IntConsumer entry = present(coded.dictionary(), target);
            return row -> entry.accept(coded.index(row));
        }
        // The type of a bare NULL, and of the elements of an empty array.
        if (source instanceof EmptyColumn) return row -> target.append(null);
        return switch (target) {
            case NullableColumn nullable -> present(source, nullable.values()).andThen(row -> nullable.endRow());
            case LowCardinalityColumn coded when isText(source) -> new Entries(source, coded);
            case ArrayColumn array when source instanceof ArrayColumn given -> array(given, array);
            case TupleColumn tuple when source instanceof TupleColumn given -> tuple(given, tuple);
            case StringColumn text
            when isText(source) -> bytes(source, value -> text.appendBytes(value, 0, value.length));
            case FixedStringColumn text
            when isText(source) -> bytes(source, value -> text.appendBytes(value, 0, value.length));
            default -> plain(source, target);
        };
    }

    private IntConsumer array(ArrayColumn source, ArrayColumn target) {
        IntConsumer element = of(source.elements(), target.elements());
        return row -> {
            spend.accept((long) Long.BYTES * (source.end(row) - source.start(row)));
            for (int at = source.start(row); at < source.end(row); at++) element.accept(at);
            target.endRow();
        };
    }

    private IntConsumer tuple(TupleColumn source, TupleColumn target) {
        boolean named = !source.names().isEmpty() && !target.names().isEmpty();
        if (source.elements().size() != target.elements().size()
                || (named && !source.names().containsAll(target.names()))) throw misfit(source, target);
        List<IntConsumer> elements = IntStream.range(0, target.elements().size())
                .mapToObj(i -> of(
                        source.elements()
                                .get(
                                        named
                                                ? source.names()
                                                        .indexOf(target.names().get(i))
                                                : i),
                        target.elements().get(i)))
                .toList();
        return row -> {
            for (IntConsumer element : elements) element.accept(row);
        };
    }

    private IntConsumer bytes(Column source, Consumer<byte[]> append) {
        IntFunction<byte[]> bytes = bytesOf(source);
        return row -> {
            byte[] value = bytes.apply(row);
            spend.accept(value.length);
            append.accept(value);
        };
    }

    private IntConsumer plain(Column source, Column target) {
        if (!(Types.bare(target) instanceof FixedWidthColumn || Types.bare(target) instanceof StringColumn)
                || !(source instanceof FixedWidthColumn || source instanceof StringColumn))
            throw misfit(source, target);
        boolean same = source.type().equals(target.type());
        if (same && source.type().equals("UInt64"))
            return row -> ((IntColumn) target).appendUnsigned(((Number) requireNonNull(source.get(row))).longValue());
        if (same && source instanceof IntegerColumn integers && integers.width() <= Long.BYTES)
            return row -> ((IntegerColumn) target).appendLong(integers.getLong(row));
        if (source instanceof FloatColumn floats && target instanceof FloatColumn other)
            return row -> other.appendDouble(floats.getDouble(row));
        return row -> {
            // Reading such a value as an object would hide it, or fail.
            if (source instanceof IntegerColumn integers
                    && !(source instanceof IntColumn)
                    && integers.width() <= Long.BYTES
                    && !integers.holds(integers.getLong(row)))
                throw new IllegalArgumentException(integers.getLong(row) + " is out of range for " + source.type());
            target.append(source.get(row));
        };
    }

    private static IllegalArgumentException misfit(Column source, Column target) {
        return new IllegalArgumentException("a " + Excerpt.of(source.type()) + " does not fit " + target.type());
    }

    private static boolean isText(Column column) {
        return column instanceof StringColumn || column instanceof FixedStringColumn;
    }

    private static IntFunction<byte[]> bytesOf(Column text) {
        return text instanceof StringColumn strings ? strings::getBytes : ((FixedStringColumn) text)::getBytes;
    }

    /** Appends text to a dictionary once, and its index from then on. */
    private final class Entries implements IntConsumer {
        private final IntFunction<byte[]> bytes;
        private final LowCardinalityColumn target;
        private final IntConsumer addEntry;
        private final Map<ByteBuffer, Integer> indexes = new HashMap<>();
        private int generation;

        Entries(Column source, LowCardinalityColumn target) {
            this.target = target;
            bytes = bytesOf(source);
            addEntry = present(source, target.dictionary());
        }

        @Override
        public void accept(int row) {
            if (generation != target.generation()) indexes.clear();
            generation = target.generation();
            byte[] value = bytes.apply(row);
            spend.accept(value.length);
            target.appendIndex(indexes.computeIfAbsent(ByteBuffer.wrap(value), text -> {
                addEntry.accept(row);
                return target.dictionary().size() - 1;
            }));
        }
    }
}
