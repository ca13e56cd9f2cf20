package dev.sluice.pipeline.decode;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.column.IntervalColumn;
import dev.sluice.pipeline.json.NumberText;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.Scalar.Kind;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.stream.IntStream;

/** The decoders of numeric columns. Each has a quick way for the usual numbers, and leaves the rest to BigDecimal. */
final class NumberDecoders {
    private NumberDecoders() {}

    private static IllegalArgumentException notANumber(Column column) {
        return new IllegalArgumentException("not a number that " + column.type() + " can take");
    }

    static final class Whole extends ScalarDecoder {
        private final IntColumn column;

        Whole(IntColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            NumberText number = value.number();
            if (number == null) appendOther(value);
            else if (number.isUnsigned()) column.appendUnsigned(number.digits());
            else appendScaled(column, 0, number, value);
        }

        private void appendOther(Scalar value) {
            if (value.is(Kind.TIME)) {
                column.appendLong(value.count());
                return;
            }
            String word = value.toString();
            if (!word.equals("true") && !word.equals("false")) throw notANumber(column);
            column.appendLong(word.equals("true") ? 1 : 0);
        }
    }

    static final class Decimal extends ScalarDecoder {
        private final DecimalColumn column;

        Decimal(DecimalColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            NumberText number = value.number();
            if (number == null) throw notANumber(column);
            appendScaled(column, column.scale(), number, value);
        }
    }

    static final class Count extends ScalarDecoder {
        private final IntervalColumn column;

        Count(IntervalColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            NumberText number = value.number();
            if (number == null) throw notANumber(column);
            appendScaled(column, 0, number, value);
        }
    }

    private static void appendScaled(IntegerColumn column, int scale, NumberText number, Scalar value) {
        if (value.isBinaryFloat() && value.binaryFloat() == Math.rint(value.binaryFloat())) {
            // The shortest text of a large float ends in zeros that are not its digits.
            column.append(new BigDecimal(value.binaryFloat()));
            return;
        }
        long stored = number.scaled(scale);
        if (stored != NumberText.INEXACT && column.holds(stored)) column.appendLong(stored);
        else column.append(new BigDecimal(value.toString()));
    }

    static final class Floating extends ScalarDecoder {
        private static final double[] POWERS = IntStream.rangeClosed(0, 22)
                .mapToDouble(power -> Double.parseDouble("1e" + power))
                .toArray();

        private static final float SMALLEST_BFLOAT16 = Float.intBitsToFloat(1 << 16);

        private final FloatColumn column;
        private final boolean single;

        Floating(FloatColumn column) {
            this.column = column;
            single = column.width() <= 4;
        }

        @Override
        void append(Scalar value) {
            if (value.isBinaryFloat()) {
                double given = value.binaryFloat();
                column.appendDouble(
                        Double.isFinite(given) ? inRange(single ? (float) given : given, given == 0) : given);
                return;
            }
            NumberText number = value.number();
            column.appendDouble(number != null ? finite(number, value) : special(value));
        }

        private double finite(NumberText number, Scalar value) {
            // If the type holds both the digits and the power exactly, one operation rounds correctly.
            if (single ? number.isWithin(1L << 24, 10) : number.isWithin(1L << 53, 22)) {
                double digits = (double) number.digits();
                double power = POWERS[Math.abs(number.exponent())];
                double magnitude = number.exponent() < 0 ? digits / power : digits * power;
                return number.isNegative() ? -magnitude : magnitude;
            }
            double parsed = single
                    ? NumberInput.parseFloat(value.toString(), true)
                    : NumberInput.parseDouble(value.toString(), true);
            return inRange(parsed, number.isZero());
        }

        private double inRange(double parsed, boolean zero) {
            boolean vanishes = column.width() == 2 ? Math.abs(parsed) < SMALLEST_BFLOAT16 : parsed == 0;
            if (Double.isInfinite(parsed) || (vanishes && !zero))
                throw new IllegalArgumentException("out of range for " + column.type());
            return parsed;
        }

        private double special(Scalar value) {
            return switch (value.toString().toLowerCase(Locale.ROOT)) {
                case "nan", "-nan" -> Double.NaN;
                case "inf", "+inf", "infinity" -> Double.POSITIVE_INFINITY;
                case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                default -> throw notANumber(column);
            };
        }
    }

    static final class Flag extends ScalarDecoder {
        private final BoolColumn column;

        Flag(BoolColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            column.appendLong(value.is(Kind.TRUE) ? 1 : value.is(Kind.FALSE) ? 0 : spelled(value));
        }

        private static int spelled(Scalar value) {
            return switch (value.toString().toLowerCase(Locale.ROOT)) {
                case "true", "1" -> 1;
                case "false", "0" -> 0;
                default -> throw new IllegalArgumentException("expected true, false, 1 or 0");
            };
        }
    }
}
