package dev.sluice.client.column;

import dev.sluice.client.wire.LittleEndian;
import java.util.HashMap;
import java.util.Map;

/** {@code Int8} to {@code UInt256}. Values are the smallest of Integer, Long and BigInteger that holds the whole type. */
public final class IntColumn extends IntegerColumn {
    IntColumn(String type, Kind kind) {
        super(type, kind.width, kind.range);
    }

    record Kind(int width, IntegerRange range) {}

    /** Each integer type, by its name. */
    static Map<String, Kind> kinds() {
        Map<String, Kind> kinds = new HashMap<>();
        for (int bits = 8; bits <= 256; bits *= 2) {
            kinds.put("Int" + bits, new Kind(bits / 8, IntegerRange.ofBits(bits, true)));
            kinds.put("UInt" + bits, new Kind(bits / 8, IntegerRange.ofBits(bits, false)));
        }
        return Map.copyOf(kinds);
    }

    /**
     * Adds a row from 64 bits that are read as unsigned.
     *
     * @throws IllegalArgumentException if it is out of range
     */
    public void appendUnsigned(long bits) {
        if (bits >= 0) {
            appendLong(bits);
            return;
        }
        if (width < 8 || (width == 8 && isSigned())) throw outOfRange(Long.toUnsignedString(bits));
        appendZero();
        LittleEndian.putLong(data, offset(size() - 1), bits);
    }

    @Override
    public Object get(int row) {
        int bytesWithSign = isSigned() ? width : width + 1;
        if (bytesWithSign <= 4) return (int) getLong(row);
        if (bytesWithSign <= 8) return getLong(row);
        return getBig(row);
    }

    @Override
    void appendValue(Object value) {
        if (value instanceof Long || value instanceof Integer) appendLong(((Number) value).longValue());
        else if (value instanceof Boolean flag) appendLong(flag ? 1 : 0);
        else appendScaled(value, 0);
    }
}
