package dev.sluice.client.column;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code Array(T)} and {@code Nested}: each row's running count of elements, then all elements. Values are List. */
public sealed class ArrayColumn extends Column permits MapColumn {
    private final Column elements;
    /** Where each row's elements start, and then where the next one's will. */
    private int[] starts = {0};

    private int size;

    ArrayColumn(String type, Column elements) {
        super(type);
        this.elements = elements;
    }

    /** The elements of all rows. After appending a row's elements, call {@link #endRow}. */
    public Column elements() {
        return elements;
    }

    /** Takes the elements appended since the last row as the next row. */
    public final void endRow() {
        addRow(elements.size());
    }

    /** The index in {@link #elements} of the row's first element. */
    public final int start(int row) {
        return starts[Objects.checkIndex(row, size)];
    }

    /** The index in {@link #elements} after the row's last element. */
    public final int end(int row) {
        return starts[Objects.checkIndex(row, size) + 1];
    }

    @Override
    public final int size() {
        return size;
    }

    @Override
    public Object get(int row) {
        List<@Nullable Object> list = new ArrayList<>(end(row) - start(row));
        for (int i = start(row); i < end(row); i++) list.add(elements.get(i));
        return list;
    }

    @Override
    public final void appendZero() {
        endRow();
    }

    @Override
    public final void truncate(int rows) {
        size = Objects.checkIndex(rows, size + 1);
        elements.truncate(starts[rows]);
    }

    @Override
    public final long byteSize() {
        return 8L * size + elements.byteSize();
    }

    @Override
    public final long footprint() {
        return elements.footprint() + 4L * starts.length;
    }

    @Override
    void appendValue(Object value) {
        if (value instanceof Iterable<?> items) {
            for (Object item : items) elements.append(item);
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) elements.append(Array.get(value, i));
        } else {
            throw wrongClass(value);
        }
        endRow();
    }

    private void addRow(int end) {
        if (size + 1 == starts.length) starts = Arrays.copyOf(starts, Buffers.grown(starts.length, size + 2L));
        starts[++size] = end;
    }

    @Override
    final void readPrefix(WireInput in) throws IOException {
        elements.readPrefix(in);
    }

    @Override
    final void writePrefix(WireOutput out) throws IOException {
        elements.writePrefix(out);
    }

    @Override
    final void appendRow(Column source, int row) {
        var from = (ArrayColumn) source;
        for (int i = from.start(row); i < from.end(row); i++) elements.appendRow(from.elements, i);
        endRow();
    }

    @Override
    final void read(WireInput in, int rows) throws IOException {
        size = 0;
        while (size < rows) {
            int end = WireInput.bounded(in.readInt64(), Block.MAX_ROWS, "an array offset");
            if (end < starts[size])
                throw new MalformedDataException("array offset " + end + " is below the one before");
            addRow(end);
        }
        elements.read(in, starts[size]);
    }

    @Override
    final void write(WireOutput out) throws IOException {
        for (int row = 1; row <= size; row++) out.writeInt64(starts[row]);
        elements.write(out, starts[size]);
    }
}
