package dev.sluice.client.column;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.LittleEndian;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** A type whose values all take the same number of bytes. The buffer holds them as the wire does. */
public abstract sealed class FixedWidthColumn extends Column
        permits IntegerColumn, FloatColumn, FixedStringColumn, UuidColumn, Ipv6Column, EmptyColumn {
    final int width;
    byte[] data = new byte[0];
    private int size;

    FixedWidthColumn(String type, int width) {
        super(type);
        this.width = width;
    }

    /** The bytes that one value takes. */
    public final int width() {
        return width;
    }

    @Override
    public final int size() {
        return size;
    }

    @Override
    public void appendZero() {
        int at = addRow();
        if (width <= 8) LittleEndian.putLong(data, at, 0);
        else Arrays.fill(data, at, at + width, (byte) 0);
    }

    @Override
    public final void truncate(int rows) {
        size = Objects.checkIndex(rows, size + 1);
    }

    @Override
    public final long byteSize() {
        return (long) size * width;
    }

    @Override
    public final long footprint() {
        return data.length;
    }

    /** Makes room for a row and returns its offset. Eight bytes may be written there, whatever the width. */
    final int addRow() {
        long needed = (size + 1L) * width + 8;
        if (needed > data.length) data = Arrays.copyOf(data, Buffers.grown(data.length, needed));
        return size++ * width;
    }

    final int offset(int row) {
        return Objects.checkIndex(row, size) * width;
    }

    @Override
    final void appendRow(Column source, int row) {
        var from = (FixedWidthColumn) source;
        int at = addRow();
        System.arraycopy(from.data, from.offset(row), data, at, width);
    }

    /** Adds a row from the wire. */
    final void appendFrom(WireInput in) throws IOException {
        data = in.readInto(data, size * width, width);
        size++;
    }

    @Override
    final void read(WireInput in, int rows) throws IOException {
        data = in.readInto(data, 0, (long) rows * width);
        size = rows;
    }

    @Override
    final void write(WireOutput out) throws IOException {
        out.write(data, 0, size * width);
    }
}
