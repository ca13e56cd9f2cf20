package dev.sluice.pipeline.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.json.RandomJson;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing wraps, clamps or rounds: random values are stored as the JDK reads them, or refused. */
class ExactnessTest {
    private static final int VALUES = 4000;
    private static final String REFUSED = "refused";

    private final Random random = new Random(1);
    private final RandomJson json = new RandomJson(random);

    @ParameterizedTest
    @ValueSource(ints = {8, 16, 32, 64, 128, 256})
    void integers(int bits) {
        BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
        exact("Int" + bits, half.negate(), half.subtract(BigInteger.ONE), 0);
        exact("UInt" + bits, BigInteger.ZERO, half.shiftLeft(1).subtract(BigInteger.ONE), 0);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "9, 2", "9, 9", "18, 4", "18, 18", "19, 0", "38, 10", "76, 30"})
    void decimals(int precision, int scale) {
        BigInteger max = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
        exact("Decimal(" + precision + ", " + scale + ")", max.negate(), max, scale);
    }

    private void exact(String type, BigInteger min, BigInteger max, int scale) {
        var rows = new TestRows("v " + type);
        List<BigInteger> edges = List.of(
                min, max, BigInteger.ZERO, BigInteger.TWO.pow(63), BigInteger.TWO.pow(64), BigInteger.TEN.pow(19));
        for (int i = 0; i < VALUES; i++) {
            BigInteger near = edges.get(random.nextInt(edges.size())).add(BigInteger.valueOf(random.nextInt(-12, 13)));
            BigInteger digits =
                    random.nextBoolean() ? near : new BigInteger(random.nextInt(max.bitLength() + 3), random);
            var number = new BigDecimal(random.nextInt(4) == 0 ? digits.negate() : digits, scale);
            String text = json.pick(
                    json.number(),
                    number.toPlainString(),
                    number.setScale(scale + random.nextInt(22)).toPlainString(),
                    number.unscaledValue() + "e" + (random.nextInt(-1, 2) - scale));
            BigDecimal value = new BigDecimal(text);
            boolean fits = value.stripTrailingZeros().scale() <= scale
                    && value.compareTo(new BigDecimal(min, scale)) >= 0
                    && value.compareTo(new BigDecimal(max, scale)) <= 0;
            check(rows, json.pick(text, '"' + text + '"'), fits ? value.setScale(scale) : REFUSED);
        }
    }

    @Test
    void floats() {
        var singles = new TestRows("v Float32");
        var doubles = new TestRows("v Float64");
        for (int i = 0; i < 10 * VALUES; i++) {
            float single = Float.intBitsToFloat(random.nextInt(0x7f7f_ffff));
            // Rounding to a double first would settle this one wrongly.
            BigDecimal nearTie = new BigDecimal(single + Math.ulp(single) / 2.0)
                    .multiply(new BigDecimal(json.pick("1", "1.0000000000000000000001", "0.9999999999999999999999")));
            String text = json.pick(
                    json.number(),
                    random.nextLong(1L << random.nextInt(1, 63)) + "e" + random.nextInt(-25, 25),
                    random.nextLong() + "e" + random.nextInt(-350, 310),
                    Double.toString(Double.longBitsToDouble(random.nextLong(0x7ffL << 52))),
                    Double.toString(random.nextDouble() * 1000),
                    nearTie.toString());
            boolean zero = new BigDecimal(text).signum() == 0;
            check(singles, text, inRange(Float.parseFloat(text), zero));
            check(doubles, text, inRange(Double.parseDouble(text), zero));
        }
    }

    private static Object inRange(Number parsed, boolean zero) {
        return Double.isInfinite(parsed.doubleValue()) || (parsed.doubleValue() == 0 && !zero) ? REFUSED : parsed;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Europe/Malta", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "Europe/Dublin"})
    void wallClockTimesAroundClockChanges(String name) {
        ZoneId zone = ZoneId.of(name);
        var rows = new TestRows("v DateTime64(3, '" + name + "')");
        for (int i = 0; i < VALUES / 10; i++) {
            ZoneOffsetTransition change = zone.getRules()
                    .previousTransition(Instant.ofEpochSecond(random.nextLong(-1_000_000_000L, 4_000_000_000L)));
            if (change.toEpochSecond() < -2_000_000_000L) continue;
            for (int near = 0; near < 20; near++) {
                LocalDateTime local = change.getDateTimeBefore()
                        .plusMinutes(30L * random.nextInt(-4, 5))
                        .plusSeconds(random.nextInt(-1, 2));
                boolean skipped = zone.getRules().getValidOffsets(local).isEmpty();
                check(
                        rows,
                        "\"" + local + '"',
                        skipped ? REFUSED : local.atZone(zone).toInstant());
            }
        }
    }

    @Test
    void timesWithAnOffset() {
        var seconds = new TestRows("v DateTime");
        var micros = new TestRows("v DateTime64(6)");
        for (int i = 0; i < VALUES; i++) {
            var instant = Instant.ofEpochSecond(
                    random.nextLong(-3_000_000_000L, 11_000_000_000L), random.nextInt(1_000_000_000));
            String pattern = json.pick("uuuu-MM-dd'T'HH:mm:ss", "uuuu/M/d H:mm:ss", "uuuuMMdd'T'HHmmss")
                    + json.pick(".", ",") + "SSSSSSSSS" + json.pick("XXX", "xx", " X");
            String text = DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                    .format(instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-56, 57))));
            int year = instant.atOffset(ZoneOffset.UTC).getYear();
            check(
                    micros,
                    '"' + text + '"',
                    year < 1900 || year > 2299 ? REFUSED : instant.truncatedTo(ChronoUnit.MICROS));
            boolean fits = instant.getEpochSecond() >>> 32 == 0;
            check(seconds, '"' + text + '"', fits ? instant.truncatedTo(ChronoUnit.SECONDS) : REFUSED);
        }
    }

    @Test
    void countsInEveryUnit() {
        var rows = new TestRows("v DateTime64(9)");
        for (int i = 0; i < VALUES; i++) {
            int digits = random.nextInt(10);
            BigDecimal seconds = BigDecimal.valueOf(random.nextLong(100_000_000, 9_000_000_000L))
                    .add(BigDecimal.valueOf(random.nextInt((int) Math.pow(10, digits)), digits));
            Instant instant = Instant.EPOCH.plusNanos(seconds.movePointRight(9).longValueExact());
            int year = instant.atOffset(ZoneOffset.UTC).getYear();
            check(
                    rows,
                    seconds.movePointRight(3 * random.nextInt(4)).toPlainString(),
                    year < 1980 || year >= 2200 ? REFUSED : instant);
        }
    }

    @Test
    void daysThatExist() {
        var rows = new TestRows("v Date32");
        for (int i = 0; i < VALUES; i++) {
            LocalDate first = LocalDate.of(random.nextInt(1890, 2310), random.nextInt(1, 13), 1);
            int day = random.nextInt(26, 33);
            boolean fits = day <= first.lengthOfMonth() && first.getYear() >= 1900 && first.getYear() <= 2299;
            String text = "\"" + first.getYear() + "-" + first.getMonthValue() + "-" + day + "\"";
            check(rows, text, fits ? first.withDayOfMonth(day) : REFUSED);
        }
    }

    private static void check(TestRows rows, String text, Object expected) {
        String outcome = rows.addValue(text);
        assertThat(outcome.startsWith(REFUSED) ? REFUSED : outcome).as(text).isEqualTo(expected.toString());
    }
}
