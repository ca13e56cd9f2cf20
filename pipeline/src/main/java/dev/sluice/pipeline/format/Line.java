package dev.sluice.pipeline.format;

import dev.sluice.client.column.StringColumn;
import dev.sluice.client.wire.Buffers;
import java.util.Arrays;

/** The text of one row, while it is being put together. */
final class Line {
    private byte[] bytes = new byte[256];
    private int length;

    void add(char symbol) {
        reserve(1);
        bytes[length++] = (byte) symbol;
    }

    void add(String ascii) {
        for (int i = 0; i < ascii.length(); i++) add(ascii.charAt(i));
    }

    void add(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, length, to - from);
        length += to - from;
    }

    void add(Line other) {
        add(other.bytes, 0, other.length);
    }

    void addNumber(int number) {
        if (number >= 10) addNumber(number / 10);
        add((char) ('0' + number % 10));
    }

    private void reserve(int more) {
        if (more > bytes.length - length)
            bytes = Arrays.copyOf(bytes, Buffers.grown(bytes.length, (long) length + more));
    }

    int length() {
        return length;
    }

    void clear() {
        length = 0;
    }

    void appendTo(StringColumn lines) {
        lines.appendBytes(bytes, 0, length);
    }
}
