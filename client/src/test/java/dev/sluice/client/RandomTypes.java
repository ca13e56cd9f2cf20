package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes randomly nested types, each with a source of values. */
final class RandomTypes {
    /** What to write, and what reading it must give. */
    record RandomValue(Object written, Object read) {}

    record RandomType(String name, Supplier<RandomValue> values) {}

    private static final RandomValue NULL = new RandomValue(null, null);
    private static final int[] LETTERS =
            "ab0 '\"\\/\t\n\r\b\f\0,]é😀".codePoints().toArray();

    private final Random random;
    /** Whether to keep to the types that generateRandom knows. */
    private final boolean classic;

    private boolean variants = true;

    RandomTypes(Random random, boolean classic) {
        this.random = random;
        this.classic = classic;
    }

    RandomType any(int depth) {
        int kind = random.nextInt(depth == 0 ? 4 : classic ? 9 : 14);
        if (!variants && (kind == 9 || kind == 10)) return any(depth);
        return switch (kind) {
            case 0, 1 -> scalar(".*");
            case 2 -> nullable(scalar(".*"));
            case 3 -> {
                RandomType entries = scalar("String|Fixed.*|U?Int\\d+|Date|UUID");
                RandomType inner = random.nextBoolean() ? nullable(entries) : entries;
                yield new RandomType("LowCardinality(" + inner.name + ")", inner.values);
            }
            case 4, 5 -> array(any(depth - 1));
            case 6 -> map(scalar("U?Int\\d+|String|UUID|Date|Enum.*"), any(depth - 1));
            case 7 ->
                tuple(Stream.generate(() -> any(depth - 1))
                        .limit(random.nextInt(4))
                        .toList());
            case 8 -> shape();
            case 9 ->
                variant(Stream.generate(() -> member(depth - 1))
                        .limit(random.nextInt(1, 5))
                        .toList());
            case 10 -> union("Geometry", Stream.generate(this::shape).limit(6).toList());
            case 11 -> dynamic(pick("Dynamic", "Dynamic(max_types=0)", "Dynamic(max_types=2)"), depth - 1);
            default -> json(depth - 1);
        };
    }

    /** A type that a Variant or a Dynamic can hold. */
    RandomType member(int depth) {
        return Stream.generate(() -> any(depth))
                .filter(type -> !type.name.matches("(LowCardinality\\()?(Nullable|Variant|Geometry|Dynamic).*"))
                .findFirst()
                .orElseThrow();
    }

    private RandomType scalar(String names) {
        List<RandomType> types = new ArrayList<>();
        for (int bits = 8; bits <= 256; bits *= 2) types.addAll(List.of(integer(bits, true), integer(bits, false)));
        for (int limit : new int[] {9, 18, 38, 76}) types.add(decimal(limit - random.nextInt(9)));
        int precision = random.nextInt(10);
        int tick = BigInteger.TEN.pow(9 - precision).intValueExact();
        Supplier<Integer> nanos = () -> random.nextInt(1_000_000_000) / tick * tick;
        types.addAll(List.of(
                plain("Float32", () -> (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30)))),
                plain("Float64", this::real),
                plain("Bool", random::nextBoolean),
                plain("String", this::text),
                plain("FixedString(13)", () -> text() + "x"),
                plain("UUID", () -> new UUID(random.nextLong(), random.nextLong())),
                plain("IPv4", () -> address(4)),
                plain("IPv6", () -> address(16)),
                plain("Enum8('it\\'s' = -128, 'é' = 0, 'c' = 127)", () -> pick("it's", "é", "c")),
                plain("Enum16('x' = -300, 'y' = 32767)", () -> pick("x", "y")),
                plain("Date", () -> LocalDate.ofEpochDay(random.nextInt(65_536))),
                plain("Date32", () -> LocalDate.ofEpochDay(random.nextInt(-25_567, 120_530))),
                plain("DateTime('UTC')", () -> Instant.ofEpochSecond(random.nextLong(1L << 32))),
                plain(
                        "DateTime64(" + precision + ", 'UTC')",
                        () -> Instant.ofEpochSecond(random.nextLong(-2_000_000_000, 9_000_000_000L), nanos.get()))));
        if (!classic) {
            types.addAll(List.of(
                    plain("BFloat16", () -> random.nextInt(-255, 256) / 8f),
                    plain("Time", () -> Duration.ofSeconds(random.nextInt(-3_599_999, 3_600_000))),
                    plain(
                            "Time64(" + precision + ")",
                            () -> Duration.ofSeconds(random.nextInt(-3_599_999, 3_600_000), nanos.get())),
                    plain("Interval" + pick("Nanosecond", "Second", "Week", "Quarter", "Year"), random::nextLong)));
        }
        types.removeIf(type -> !type.name.matches(names));
        return types.get(random.nextInt(types.size()));
    }

    private RandomType integer(int bits, boolean signed) {
        return plain((signed ? "Int" : "UInt") + bits, () -> {
            BigInteger number = new BigInteger(signed ? bits - 1 : bits, random);
            if (signed && random.nextBoolean()) number = number.not();
            if (bits < (signed ? 64 : 32)) return number.intValueExact();
            return bits < (signed ? 128 : 64) ? (Object) number.longValueExact() : number;
        });
    }

    private RandomType decimal(int precision) {
        int scale = random.nextInt(precision + 1);
        return plain("Decimal(" + precision + ", " + scale + ")", () -> {
            var number = new BigDecimal(new BigInteger(260, random).mod(BigInteger.TEN.pow(precision)), scale);
            return random.nextBoolean() ? number : number.negate();
        });
    }

    private RandomType nullable(RandomType inner) {
        return new RandomType("Nullable(" + inner.name + ")", () -> random.nextInt(4) == 0 ? NULL : inner.values.get());
    }

    private RandomType array(RandomType element) {
        return new RandomType(
                "Array(" + element.name + ")",
                () -> list(Stream.generate(element.values).limit(random.nextInt(4))));
    }

    private RandomType tuple(List<RandomType> elements) {
        boolean named = random.nextBoolean();
        return new RandomType(
                IntStream.range(0, elements.size())
                        .mapToObj(i ->
                                (named ? List.of("a ", "`b, c` ", "`values` ").get(i) : "") + elements.get(i).name)
                        .collect(joining(", ", "Tuple(", ")")),
                () -> list(elements.stream().map(element -> element.values.get())));
    }

    private RandomType map(RandomType key, RandomType value) {
        return new RandomType("Map(" + key.name + ", " + value.name + ")", () -> {
            Map<Object, RandomValue> entries = new LinkedHashMap<>();
            for (int left = random.nextInt(4); left > 0; left--) entries.put(key.values.get().read, value.values.get());
            return map(entries);
        });
    }

    private RandomType shape() {
        RandomType point = plain("Point", () -> List.of(real(), real()));
        String name = pick("Point", "Ring", "LineString", "Polygon", "MultiLineString", "MultiPolygon");
        RandomType shape = switch (name) {
            case "Point" -> point;
            case "Ring", "LineString" -> array(point);
            case "MultiPolygon" -> array(array(array(point)));
            default -> array(array(point));
        };
        return new RandomType(name, shape.values);
    }

    private RandomType variant(List<RandomType> candidates) {
        // The server takes types with the same layout, such as Ring and LineString, for the same member.
        Map<Character, RandomType> members = new LinkedHashMap<>();
        for (RandomType type : candidates) {
            boolean nested = type.name.matches("(Array|Ring|Line|Multi|Poly|Point|Tuple).*");
            members.put(nested ? '[' : type.name.charAt(0), type);
        }
        String name = members.values().stream().map(RandomType::name).collect(joining(", ", "Variant(", ")"));
        return union(name, List.copyOf(members.values()));
    }

    private RandomType dynamic(String name, int depth) {
        return union(name, Stream.generate(() -> member(depth)).limit(4).toList());
    }

    RandomType union(String name, List<RandomType> members) {
        return new RandomType(name, () -> {
            if (random.nextInt(5) == 0) return NULL;
            RandomType member = members.get(random.nextInt(members.size()));
            RandomValue value = member.values.get();
            return new RandomValue(new TypedValue(member.name, value.written), value.read);
        });
    }

    private RandomType json(int depth) {
        RandomType typed = member(depth);
        // The server allows no path to have a type that it cannot parse from JSON.
        boolean hasTyped = random.nextBoolean() && !typed.name.matches("(?s).*(BFloat16|Interval|Map\\((?!String)).*");
        // The server cannot print a Variant that is in the shared part of an object that is itself in a shared part.
        boolean before = variants;
        variants = false;
        RandomType others = dynamic("Dynamic", depth);
        variants = before;
        String name = "JSON(max_dynamic_types=" + pick("0", "1", "8") + ", max_dynamic_paths=" + pick("0", "2", "9")
                + (hasTyped ? ", `t.t` " + typed.name : "") + ")";
        return new RandomType(name, () -> {
            Map<Object, RandomValue> paths = new LinkedHashMap<>();
            for (int left = random.nextInt(4); left > 0; left--) {
                RandomValue value = others.values.get();
                if (value.read != null) paths.put(pick("a", "b.c", "b.d.e", "b-", "é", "😀", "\uffee", "t.u"), value);
            }
            if (hasTyped) paths.put("t.t", typed.values.get());
            return map(paths);
        });
    }

    private static RandomValue list(Stream<RandomValue> source) {
        List<RandomValue> values = source.toList();
        return new RandomValue(
                values.stream().map(RandomValue::written).toList(),
                values.stream().map(RandomValue::read).toList());
    }

    private static RandomValue map(Map<Object, RandomValue> entries) {
        Map<Object, Object> written = new LinkedHashMap<>();
        Map<Object, Object> read = new LinkedHashMap<>();
        entries.forEach((key, value) -> {
            written.put(key, value.written);
            read.put(key, value.read);
        });
        return new RandomValue(written, read);
    }

    private static RandomType plain(String name, Supplier<Object> values) {
        return new RandomType(name, () -> {
            Object value = values.get();
            return new RandomValue(value, value);
        });
    }

    private double real() {
        return random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
    }

    private String text() {
        var text = new StringBuilder();
        for (int left = random.nextInt(4); left > 0; left--)
            text.appendCodePoint(LETTERS[random.nextInt(LETTERS.length)]);
        return text.toString();
    }

    private InetAddress address(int length) {
        var bytes = new byte[length];
        random.nextBytes(bytes);
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new AssertionError(e);
        }
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
