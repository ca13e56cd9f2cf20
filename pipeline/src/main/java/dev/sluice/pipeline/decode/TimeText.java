package dev.sluice.pipeline.decode;

import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.Words;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.IntStream;

/**
 * A date or a time as it was written, year first: {@code 2025-03-01}, {@code 2025/3/1 10:00},
 * {@code 2025-03-01T10:00:00.123+01:00} or {@code 20250301T100000Z}. One instance serves many values.
 */
final class TimeText {
    static final int NO_OFFSET = Integer.MIN_VALUE;

    private static final int BAD = -1;
    private static final int[] NANOS_OF_LAST_DIGIT =
            IntStream.iterate(1_000_000_000, nanos -> nanos / 10).limit(10).toArray();
    /** "2025-03-01T". */
    private static final int USUAL_DATE_BYTES = 11;

    private static final long COLON_BYTES = 0x0000ff0000ff0000L;
    private static final long COLONS = 0x00003a00003a0000L;
    private static final long COLONS_TO_ZEROS = 0x00000a00000a0000L;

    private byte[] bytes = new byte[0];
    private int at;
    private int end;
    /** Neighbouring rows tend to share their date. These are the bytes of the last one, if it had the usual length. */
    private long lastHead;

    private int lastTail;
    private long epochDay;
    private int secondOfDay;
    private int nano;
    private int offsetSeconds;

    /** Reads the text, and says whether it is such a time, and one that exists. */
    boolean parse(Scalar value) {
        bytes = value.bytes();
        at = value.start();
        end = value.end();
        secondOfDay = 0;
        nano = 0;
        offsetSeconds = NO_OFFSET;
        if (end - at > USUAL_DATE_BYTES && beginsAsBefore()) {
            at += USUAL_DATE_BYTES;
            return time(true) && (at == end || zone());
        }
        lastHead = 0;
        int century = twoDigits();
        int year = twoDigits();
        if (century == BAD || year == BAD || at == end) return false;
        byte separator = bytes[at];
        boolean extended = separator == '-' || separator == '/';
        int month = extended ? after(separator) : twoDigits();
        int day = extended ? after(separator) : twoDigits();
        if (!date(century * 100 + year, month, day)) return false;
        if (at == end) return extended;
        if (!skip('T') && !skip(' ') && !skip('t')) return false;
        if (at - value.start() == USUAL_DATE_BYTES) {
            lastHead = LittleEndian.getLong(bytes, value.start());
            lastTail = LittleEndian.getInt(bytes, at - 4);
        }
        return time(extended) && (at == end || zone());
    }

    private boolean beginsAsBefore() {
        return lastHead != 0
                && LittleEndian.getLong(bytes, at) == lastHead
                && LittleEndian.getInt(bytes, at + USUAL_DATE_BYTES - 4) == lastTail;
    }

    /** The wall-clock time, counted as if it were in UTC. */
    long localSecond() {
        return epochDay * 86_400 + secondOfDay;
    }

    int nano() {
        return nano;
    }

    /** The zone's offset from UTC, or {@link #NO_OFFSET}. */
    int offsetSeconds() {
        return offsetSeconds;
    }

    private boolean date(int year, int month, int day) {
        if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) return false;
        epochDay = LocalDate.of(year, month, day).toEpochDay();
        return true;
    }

    private boolean time(boolean extended) {
        if (extended && end - at >= 8 && fullTime(LittleEndian.getLong(bytes, at))) {
            at += 8;
            return !(skip('.') || skip(',')) || fraction();
        }
        int hour = extended ? oneOrTwoDigits() : twoDigits();
        int minute = !extended || skip(':') ? twoDigits() : BAD;
        boolean hasSeconds = extended ? skip(':') : isDigit(at);
        int second = hasSeconds ? twoDigits() : 0;
        secondOfDay = hour * 3600 + minute * 60 + second;
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return false;
        return !hasSeconds || !(skip('.') || skip(',')) || fraction();
    }

    /** Reads a valid {@code 10:00:00} from one word. */
    private boolean fullTime(long word) {
        // Colons turn into zeros, so that all eight bytes can be checked as digits.
        if ((word & COLON_BYTES) != COLONS || Words.leadingDigits(word ^ COLONS_TO_ZEROS) < 8) return false;
        long digits = word & 0x0f0f000f0f000f0fL;
        long pairs = digits * 10 + (digits >>> 8);
        int hour = (int) pairs & 0xff;
        int minute = (int) (pairs >>> 24) & 0xff;
        int second = (int) (pairs >>> 48) & 0xff;
        secondOfDay = hour * 3600 + minute * 60 + second;
        return hour <= 23 && minute <= 59 && second <= 59;
    }

    private boolean fraction() {
        long word = Words.load(bytes, at);
        int count = Math.min(Words.leadingDigits(word), end - at);
        if (count == 0) return false;
        nano = (int) Words.valueOfDigits(word, count) * NANOS_OF_LAST_DIGIT[count];
        at += count;
        if (isDigit(at)) nano += bytes[at] - '0';
        while (isDigit(at)) at++;
        return true;
    }

    private boolean zone() {
        skip(' ');
        offsetSeconds = 0;
        if (skip('Z') || skip('z')) return at == end;
        if (skip('U')) return skip('T') && skip('C') && at == end;
        int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
        int hours = twoDigits();
        int minutes = skip(':') || at < end ? twoDigits() : 0;
        offsetSeconds = sign * (hours * 3600 + minutes * 60);
        return sign != 0 && (hours | minutes) >= 0 && hours <= 18 && minutes <= 59 && at == end;
    }

    private int after(byte separator) {
        return skip((char) separator) ? oneOrTwoDigits() : BAD;
    }

    private int oneOrTwoDigits() {
        int value = twoDigits();
        return value == BAD && isDigit(at) ? bytes[at++] - '0' : value;
    }

    private int twoDigits() {
        if (end - at < 2) return BAD;
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        if ((tens | ones | (9 - tens) | (9 - ones)) < 0) return BAD;
        at += 2;
        return tens * 10 + ones;
    }

    private boolean isDigit(int index) {
        return index < end && bytes[index] >= '0' && bytes[index] <= '9';
    }

    private boolean skip(char c) {
        if (at == end || bytes[at] != c) return false;
        at++;
        return true;
    }
}
