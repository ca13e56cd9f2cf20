package dev.sluice.client.column;

import java.math.BigInteger;

/** The integers that a type can store, and the part of them that fits a {@code long}. */
record IntegerRange(BigInteger min, BigInteger max, long minLong, long maxLong) {
    static IntegerRange of(long min, long max) {
        return new IntegerRange(BigInteger.valueOf(min), BigInteger.valueOf(max), min, max);
    }

    static IntegerRange of(BigInteger min, BigInteger max) {
        return new IntegerRange(
                min,
                max,
                min.bitLength() < 64 ? min.longValue() : Long.MIN_VALUE,
                max.bitLength() < 64 ? max.longValue() : Long.MAX_VALUE);
    }

    static IntegerRange ofBits(int bits, boolean signed) {
        return of(
                signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO,
                BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits).subtract(BigInteger.ONE));
    }

    static IntegerRange ofDigits(int digits) {
        BigInteger largest = BigInteger.TEN.pow(digits).subtract(BigInteger.ONE);
        return of(largest.negate(), largest);
    }

    boolean holds(BigInteger value) {
        return value.compareTo(min) >= 0 && value.compareTo(max) <= 0;
    }

    /** Ten to a power from 0 to 18. */
    static long tenTo(int power) {
        long value = 1;
        for (int i = 0; i < power; i++) value *= 10;
        return value;
    }
}
