package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.json.RandomJson;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A type, JSON values that are valid for it, and one value in SQL that is not its zero. */
record RandomType(String name, Supplier<String> values, String sample) {
    RandomType(String name, Supplier<String> values) {
        this(name, values, "CAST('" + sampleText(name) + "', " + Sql.string(name) + ")");
    }

    private static String sampleText(String scalar) {
        return switch (scalar.replaceAll("\\(.*", "")) {
            case "UUID" -> new UUID(1, 2).toString();
            case "IPv4", "IPv6" -> "1.2.3.4";
            case "Enum8" -> "é";
            case "Enum16" -> "y";
            case "Date", "Date32", "DateTime", "DateTime64" -> "2020-02-03";
            default -> "1";
        };
    }

    /** Makes types at random. */
    static final class Maker {
        private final Random random;
        private final RandomJson json;

        Maker(Random random) {
            this.random = random;
            json = new RandomJson(random);
        }

        /** One of each kind of scalar. */
        List<RandomType> scalars() {
            List<RandomType> types = new ArrayList<>();
            for (int bits = 8; bits <= 256; bits *= 2) types.addAll(List.of(integer(bits, true), integer(bits, false)));
            for (int limit : new int[] {9, 18, 38, 76}) types.add(decimal(limit - random.nextInt(9)));
            types.addAll(List.of(
                    new RandomType("Float32", () -> maybeQuoted(Float.toString((float) real(30)))),
                    new RandomType("Float64", () -> maybeQuoted(Double.toString(real(300)))),
                    new RandomType("Bool", () -> json.pick("true", "false", "1", "0")),
                    new RandomType("String", () -> random.nextInt(9) == 0 ? json.number() : json.quote(json.text(30))),
                    new RandomType("FixedString(12)", () -> json.quote(json.text(3))),
                    new RandomType("UUID", () -> quoted(new UUID(random.nextLong(), random.nextLong()))),
                    new RandomType("IPv4", () -> quoted(groups(4, 256, 10, "."))),
                    new RandomType(
                            "IPv6",
                            () -> quoted(json.pick(
                                    groups(8, 65536, 16, ":"),
                                    groups(2, 65536, 16, ":") + "::1",
                                    "::ffff:" + groups(4, 256, 10, ".")))),
                    // The server turns a null into the code 0, whether or not the type has it.
                    new RandomType(
                            "Enum8('a' = 0, 'it\\'s' = 1, 'é' = 127)", () -> json.quote(json.pick("a", "it's", "é"))),
                    new RandomType("Enum16('x' = 0, 'y' = 32767)", () -> json.pick("\"x\"", "\"y\"", "32767")),
                    new RandomType("Date", () -> quoted(LocalDate.ofEpochDay(random.nextInt(65536)))),
                    new RandomType("Date32", () -> quoted(LocalDate.ofEpochDay(random.nextInt(-25567, 120530)))),
                    time(-1),
                    time(random.nextInt(10)),
                    new RandomType("BFloat16", () -> Float.toString((float) real(30))),
                    new RandomType("IntervalSecond", () -> Long.toString(random.nextLong()), "toIntervalSecond(1)"),
                    new RandomType("Time", () -> quoted(clock())),
                    new RandomType(
                            "Time64(" + random.nextInt(10) + ")", () -> quoted(clock() + "." + random.nextInt(1000)))));
            return types;
        }

        /** One of each kind that cannot be Nullable, with only such values as Sluice and the server give the same type. */
        List<RandomType> composites() {
            var point = new RandomType("Point", () -> "[" + real(9) + "," + real(9) + "]", "(1, 2)");
            Supplier<String> line =
                    () -> json.list("[", Stream.generate(point.values).limit(random.nextInt(1, 4)), "]");
            Supplier<String> word = () -> json.quote("w" + json.text(5));
            Supplier<String> whole = () -> Long.toString(random.nextLong(2, Long.MAX_VALUE));
            Supplier<String> numbers =
                    () -> json.list("[", Stream.generate(whole).limit(random.nextInt(1, 4)), "]");
            Supplier<String> plain = oneOf(word, whole, () -> Double.toString(real(300)), () -> "true");
            Supplier<String> members =
                    () -> "{\"p" + random.nextInt(9) + "\":" + plain.get() + ",\"q\":{\"r\":" + numbers.get() + "}}";
            Supplier<String> inObject = oneOf(plain, numbers, members, () -> "null", () -> "[" + members.get() + "]");
            RandomType typed = scalar("U?Int(8|16|32|64)|Bool|UUID|Date|IPv4");
            Supplier<String> object = () -> json.list(
                    "{",
                    Stream.of("a", "b.c", "skipped", "k" + random.nextInt(100), "t")
                            .filter(key -> random.nextBoolean())
                            .map(key -> quoted(key) + ":" + (key.equals("t") ? orNull(typed) : inObject.get())),
                    "}");
            return List.of(
                    point,
                    new RandomType("Ring", line, "[(1, 2)]"),
                    new RandomType("MultiPolygon", () -> "[[" + line.get() + "]]", "[[[(1, 2)]]]"),
                    new RandomType(
                            "Geometry",
                            oneOf(point.values, line, () -> "[" + line.get() + "]"),
                            "CAST(CAST((1, 2), 'Point'), 'Geometry')"),
                    new RandomType("Tuple()", () -> "[]", "tuple()"),
                    new RandomType("Variant(Array(Int64), Int64, String)", oneOf(word, whole, numbers)),
                    new RandomType(json.pick("Dynamic", "Dynamic(max_types=1)"), plain),
                    new RandomType("JSON", object, "CAST('{\"d\":1}', 'JSON')"),
                    new RandomType(
                            "JSON(max_dynamic_paths=2, t " + typed.name + ", SKIP skipped, SKIP REGEXP '^k1')",
                            object,
                            "'{\"d\":1}'"));
        }

        @SafeVarargs
        private Supplier<String> oneOf(Supplier<String>... choices) {
            return () -> choices[random.nextInt(choices.length)].get();
        }

        private String clock() {
            return json.pick("", "-") + random.nextInt(1000) + ":" + random.nextInt(10, 60) + ":0" + random.nextInt(10);
        }

        RandomType any(int depth) {
            return switch (random.nextInt(depth == 0 ? 3 : 8)) {
                case 7 -> {
                    List<RandomType> types = composites();
                    RandomType type = types.get(random.nextInt(types.size()));
                    yield new RandomType(
                            type.name, type.values, "CAST(" + type.sample + ", " + Sql.string(type.name) + ")");
                }
                case 0 -> scalar();
                case 1 -> wrap("Nullable(%s)", scalar());
                case 2 ->
                    wrap(json.pick("LowCardinality(%s)", "LowCardinality(Nullable(%s))"), scalar("String|Fixed.*"));
                case 3, 4 -> array(any(depth - 1));
                case 5 -> map(scalar("U?Int\\d+|String|UUID|Date|Date32"), any(depth - 1));
                default ->
                    tuple(Stream.generate(() -> any(depth - 1))
                            .limit(random.nextInt(1, 4))
                            .toList());
            };
        }

        /** An object of the members {@code c0}, {@code c1} and so on, shuffled, with some null and some absent. */
        String object(List<RandomType> types, String... more) {
            return object(types, true, more);
        }

        private String object(List<RandomType> types, boolean escapes, String... more) {
            List<String> members = new ArrayList<>(List.of(more));
            for (int i = 0; i < types.size(); i++) {
                String name = escapes ? json.quote("c" + i) : quoted("c" + i);
                if (random.nextInt(6) > 0) members.add(name + json.space() + ":" + json.space() + orNull(types.get(i)));
            }
            if (random.nextInt(5) == 0) members.add(json.member("unknown", json.value(2)));
            if (random.nextBoolean()) Collections.shuffle(members, random);
            return json.list("{", members.stream(), "}");
        }

        private RandomType scalar() {
            return scalar(".*");
        }

        private RandomType scalar(String names) {
            List<RandomType> types =
                    scalars().stream().filter(type -> type.name.matches(names)).toList();
            return types.get(random.nextInt(types.size()));
        }

        private static RandomType wrap(String pattern, RandomType inner) {
            return new RandomType(pattern.replace("%s", inner.name), inner.values, inner.sample);
        }

        private RandomType array(RandomType element) {
            return new RandomType(
                    "Array(" + element.name + ")",
                    () -> json.list("[", few(() -> orNull(element)), "]"),
                    "[" + element.sample + "]");
        }

        private RandomType map(RandomType key, RandomType value) {
            Supplier<String> entry = () -> {
                String text = key.values.get();
                return (text.startsWith("\"") ? text : quoted(text)) + ":" + orNull(value);
            };
            return new RandomType(
                    "Map(" + key.name + ", " + value.name + ")",
                    () -> json.list("{", few(entry), "}"),
                    "map(" + key.sample + ", " + value.sample + ")");
        }

        private RandomType tuple(List<RandomType> elements) {
            // The server does not resolve escapes in the names of elements.
            boolean named = random.nextBoolean();
            return new RandomType(
                    IntStream.range(0, elements.size())
                            .mapToObj(i -> (named ? "c" + i + " " : "") + elements.get(i).name)
                            .collect(joining(", ", "Tuple(", ")")),
                    () -> named
                            ? object(elements, false)
                            : json.list("[", elements.stream().map(this::orNull), "]"),
                    elements.stream().map(RandomType::sample).collect(joining(", ", "tuple(", ")")));
        }

        private RandomType integer(int bits, boolean signed) {
            BigInteger max = BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits).subtract(BigInteger.ONE);
            return new RandomType((signed ? "Int" : "UInt") + bits, () -> {
                BigInteger value = upTo(max);
                return maybeQuoted((signed && random.nextBoolean() ? value.not() : value).toString());
            });
        }

        private RandomType decimal(int precision) {
            int scale = random.nextInt(precision);
            return new RandomType("Decimal(" + precision + ", " + scale + ")", () -> {
                var value = new BigDecimal(upTo(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE)), scale);
                return maybeQuoted(
                        (random.nextBoolean() ? value.negate() : value.stripTrailingZeros()).toPlainString());
            });
        }

        /** A precision of -1 is DateTime. The years are those on which all recent time zone databases agree. */
        private RandomType time(int precision) {
            String zone = json.pick("UTC", "Europe/Malta", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe");
            return new RandomType(
                    (precision < 0 ? "DateTime('" : "DateTime64(" + precision + ", '") + zone + "')", () -> {
                        var instant = Instant.ofEpochSecond(
                                random.nextLong(1_000_000_000, 1_750_000_000), random.nextInt(1_000_000_000));
                        if (precision <= 0 && random.nextInt(4) == 0)
                            return maybeQuoted(Long.toString(instant.getEpochSecond()));
                        boolean local = random.nextBoolean();
                        String pattern =
                                json.pick("uuuu-MM-dd HH:mm:ss", "uuuu-MM-dd'T'HH:mm:ss", "uuuu/MM/dd HH:mm:ss")
                                        + json.pick("", "." + "S".repeat(random.nextInt(1, 10)))
                                        + (local ? "" : "XXX");
                        ZoneId shown =
                                local ? ZoneId.of(zone) : ZoneOffset.ofTotalSeconds(1800 * random.nextInt(-4, 5));
                        return quoted(DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                                .format(instant.atZone(shown)));
                    });
        }

        private BigInteger upTo(BigInteger max) {
            return random.nextInt(8) == 0 ? max : new BigInteger(random.nextInt(max.bitLength() + 1), random).min(max);
        }

        private double real(int maxPower) {
            if (random.nextBoolean()) return random.nextInt(100_000) / 100.0;
            return random.nextGaussian() * Math.pow(10, random.nextInt(-maxPower, maxPower));
        }

        private String groups(int count, int bound, int radix, String separator) {
            return random.ints(count, 0, bound)
                    .mapToObj(group -> Integer.toString(group, radix))
                    .collect(joining(separator));
        }

        private Stream<String> few(Supplier<String> parts) {
            return Stream.generate(parts).limit(random.nextInt(4));
        }

        private String orNull(RandomType type) {
            return random.nextInt(8) == 0 ? "null" : type.values.get();
        }

        private String maybeQuoted(String number) {
            return random.nextInt(4) == 0 ? quoted(number) : number;
        }

        private static String quoted(Object text) {
            return "\"" + text + "\"";
        }
    }
}
