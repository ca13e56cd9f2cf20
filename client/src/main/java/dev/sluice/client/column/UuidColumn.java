package dev.sluice.client.column;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.LittleEndian;
import java.util.HexFormat;
import java.util.UUID;

/** {@code UUID}, as two little-endian halves. Values are UUID; text is accepted too, with or without its dashes. */
public final class UuidColumn extends FixedWidthColumn {
    UuidColumn(String type) {
        super(type, 16);
    }

    @Override
    public UUID get(int row) {
        return new UUID(LittleEndian.getLong(data, offset(row)), LittleEndian.getLong(data, offset(row) + 8));
    }

    @Override
    void appendValue(Object value) {
        UUID id = switch (value) {
            case UUID given -> given;
            case String text -> parse(text);
            default -> throw wrongClass(value);
        };
        int at = addRow();
        LittleEndian.putLong(data, at, id.getMostSignificantBits());
        LittleEndian.putLong(data, at + 8, id.getLeastSignificantBits());
    }

    /** Stricter than {@link UUID#fromString}, which takes "1-2-3-4-5" and drops digits from a part that is too long. */
    private static UUID parse(String text) {
        boolean dashed = text.length() == 36;
        boolean valid = dashed || text.length() == 32;
        long high = 0;
        long low = 0;
        for (int at = 0; valid && at < text.length(); at++) {
            char c = text.charAt(at);
            boolean dash = dashed && (at == 8 || at == 13 || at == 18 || at == 23);
            valid = dash ? c == '-' : HexFormat.isHexDigit(c);
            if (dash || !valid) continue;
            high = high << 4 | low >>> 60;
            low = low << 4 | HexFormat.fromHexDigit(c);
        }
        if (!valid) throw new IllegalArgumentException(Sql.string(text) + " is not a UUID");
        return new UUID(high, low);
    }
}
