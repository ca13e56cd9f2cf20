package dev.sluice.client.column;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.BitSet;

/** In JSON text, the server gives all values of an untyped array one type if it can, which alters some mixtures. */
final class MixedArrays {
    private static final int FLOAT_BITS = 53;

    private final BitSet nullsAt = new BitSet();
    private final BitSet compoundsAt = new BitSet();
    private boolean flags;
    private boolean otherScalars;
    /** A fraction, or a negative number beside one that only a UInt64 holds, makes all numbers floats. */
    private boolean fractions;

    private boolean negatives;
    private int widestBits;

    private MixedArrays() {}

    /** @throws IllegalArgumentException if the server would read this array as another one */
    static void check(ArrayColumn array, int row) {
        var seen = new MixedArrays();
        seen.add(array, row, 0);
        boolean floats = seen.fractions || (seen.negatives && seen.widestBits == Long.SIZE);
        if (seen.flags && seen.otherScalars) throw refusal("booleans and other values");
        if (floats && seen.widestBits > FLOAT_BITS) throw refusal("numbers that no one type holds");
        if (seen.nullsAt.intersects(seen.compoundsAt)) throw refusal("nulls beside arrays or objects");
    }

    private static IllegalArgumentException refusal(String mixture) {
        return new IllegalArgumentException(
                "the server would alter an array of " + mixture + " in a JSON parameter; give its path a type");
    }

    private void add(Column column, int row, int depth) {
        switch (column) {
            case NullableColumn nullable when !nullable.isNull(row) -> add(nullable.values(), row, depth);
            case UnionColumn union
            when union.tag(row) != UnionColumn.NULL -> add(union.member(union.tag(row)), union.index(row), depth);
            case NullableColumn unused -> nullsAt.set(depth);
            case UnionColumn unused -> nullsAt.set(depth);
            case JsonColumn unused -> compoundsAt.set(depth);
            case ArrayColumn array -> {
                compoundsAt.set(depth);
                for (int i = array.start(row); i < array.end(row); i++) add(array.elements(), i, depth + 1);
            }
            case BoolColumn unused -> flags = true;
            default -> {
                otherScalars = true;
                if (column.get(row) instanceof Number number) add(number);
            }
        }
    }

    private void add(Number number) {

        if (number instanceof Double || number instanceof Float || number instanceof BigDecimal) {
            fractions = true;
            return;
        }
        var whole = new BigInteger(number.toString());
        negatives |= whole.signum() < 0;
        widestBits = Math.max(widestBits, whole.abs().bitLength());
    }
}
