package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** {@code FixedString(N)}. A shorter value is padded with zero bytes, which {@link #get} leaves out again. */
public final class FixedStringColumn extends FixedWidthColumn {
    FixedStringColumn(String type, int width) {
        super(type, width);
    }

    /**
     * Adds a value.
     *
     * @throws IllegalArgumentException if it is too long
     */
    public void appendBytes(byte[] bytes, int offset, int length) {
        if (length > width) throw new IllegalArgumentException(length + " bytes are too many for " + type());
        appendZero();
        System.arraycopy(bytes, offset, data, (size() - 1) * width, length);
    }

    /** All N bytes. */
    public byte[] getBytes(int row) {
        return Arrays.copyOfRange(data, offset(row), offset(row) + width);
    }

    @Override
    public String get(int row) {
        int start = offset(row);
        int length = width;
        while (length > 0 && data[start + length - 1] == 0) length--;
        return new String(data, start, length, UTF_8);
    }

    @Override
    void appendValue(Object value) {
        byte[] bytes = StringColumn.bytesOf(value, this);
        appendBytes(bytes, 0, bytes.length);
    }
}
