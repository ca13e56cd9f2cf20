package dev.sluice.pipeline.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;

/** Makes schemas, column types that hold them, and values as Apache Avro's own classes. */
final class RandomAvro {
    static final GenericData MODEL = new GenericData();

    static {
        Stream.of(
                        new Conversions.DecimalConversion(),
                        new Conversions.BigDecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.TimestampNanosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampNanosConversion())
                .forEach(MODEL::addLogicalTypeConversion);
    }

    record Shape(Schema schema, String column, Supplier<Object> values) {}

    private final Random random;
    private int names;

    RandomAvro(Random random) {
        this.random = random;
    }

    /** One of each plain type. */
    List<Shape> plain() {
        Schema symbols = Schema.createEnum(name(), null, null, List.of("won", "lost", "a_symbol_of_many_letters"));
        Schema three = fixed(3);
        return List.of(
                plain(Schema.Type.BOOLEAN, "Bool", random::nextBoolean),
                plain(Schema.Type.INT, "Int32", () -> random.nextInt() >> random.nextInt(32)),
                plain(Schema.Type.LONG, "Int64", this::anyLong),
                plain(Schema.Type.LONG, "Decimal(38, 3)", this::anyLong),
                plain(Schema.Type.LONG, "Float64", this::anyLong),
                plain(Schema.Type.FLOAT, "Float32", () -> Float.intBitsToFloat(random.nextInt())),
                plain(Schema.Type.DOUBLE, "Float64", () -> Double.longBitsToDouble(random.nextLong())),
                plain(Schema.Type.DOUBLE, "Decimal(18, 2)", () -> random.nextInt() / 100.0),
                plain(Schema.Type.STRING, "String", this::text),
                plain(Schema.Type.STRING, "LowCardinality(String)", this::text),
                plain(Schema.Type.BYTES, "String", () -> ByteBuffer.wrap(text().getBytes(UTF_8))),
                new Shape(
                        three,
                        "FixedString(3)",
                        () -> new GenericData.Fixed(three, ("" + random.nextInt(100, 999)).getBytes(UTF_8))),
                new Shape(
                        symbols,
                        "Enum8('lost' = 1, 'a_symbol_of_many_letters' = 2, 'won' = 3)",
                        () -> new GenericData.EnumSymbol(symbols, any(symbols.getEnumSymbols()))),
                logical(
                        LogicalTypes.decimal(18, 2),
                        Schema.create(Schema.Type.BYTES),
                        "Decimal(18, 2)",
                        () -> decimal(59, 2)),
                logical(
                        LogicalTypes.decimal(70, 9),
                        Schema.create(Schema.Type.BYTES),
                        "Decimal(76, 10)",
                        () -> decimal(200, 9)),
                logical(LogicalTypes.decimal(38, 4), fixed(16), "Decimal(38, 4)", () -> decimal(120, 4)),
                logical(
                        LogicalTypes.bigDecimal(),
                        Schema.create(Schema.Type.BYTES),
                        "Decimal(76, 10)",
                        () -> decimal(100, random.nextInt(-5, 11))),
                logical(
                        LogicalTypes.uuid(),
                        Schema.create(Schema.Type.STRING),
                        "UUID",
                        () -> new UUID(anyLong(), anyLong())),
                logical(LogicalTypes.uuid(), fixed(16), "UUID", () -> new UUID(anyLong(), anyLong())),
                logical(
                        LogicalTypes.date(),
                        Schema.create(Schema.Type.INT),
                        "Date32",
                        () -> LocalDate.ofEpochDay(random.nextInt(-20_000, 99_000))),
                logical(LogicalTypes.timeMillis(), Schema.create(Schema.Type.INT), "Time64(3)", this::time),
                counted(LogicalTypes.timeMicros(), "Time64(6)", this::time),
                counted(LogicalTypes.timestampMillis(), "DateTime64(3)", () -> instant(-1_000_000_000)),
                counted(LogicalTypes.timestampMicros(), "DateTime64(4)", () -> instant(-1_000_000_000)),
                counted(LogicalTypes.timestampNanos(), "DateTime64(9)", () -> instant(0)),
                counted(LogicalTypes.localTimestampMillis(), "DateTime", this::local),
                counted(LogicalTypes.localTimestampMicros(), "DateTime64(6)", this::local),
                counted(LogicalTypes.localTimestampNanos(), "DateTime64(9)", this::local));
    }

    Shape any(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 0, 1 -> any(plain());
            case 2 -> {
                Shape value = any(plain());
                Schema none = Schema.create(Schema.Type.NULL);
                Schema union = random.nextBoolean()
                        ? Schema.createUnion(none, value.schema)
                        : Schema.createUnion(value.schema, none);
                boolean nullable = random.nextBoolean() && !value.column.startsWith("Low");
                yield new Shape(
                        union,
                        nullable ? "Nullable(" + value.column + ")" : value.column,
                        () -> random.nextBoolean() ? null : value.values.get());
            }
            case 3 -> {
                Shape element = any(depth - 1);
                yield new Shape(
                        Schema.createArray(element.schema),
                        "Array(" + element.column + ")",
                        () -> Stream.generate(element.values)
                                .limit(random.nextInt(5))
                                .toList());
            }
            case 4 -> {
                Shape value = any(depth - 1);
                // Apache's reader gives a HashMap, so one key keeps the order the same.
                yield new Shape(Schema.createMap(value.schema), "Map(String, " + value.column + ")", () -> {
                    Map<String, Object> map = new LinkedHashMap<>();
                    if (random.nextInt(4) > 0) map.put(text(), value.values.get());
                    return map;
                });
            }
            case 5 ->
                new Shape(
                        Schema.createUnion(
                                Schema.create(Schema.Type.LONG),
                                Schema.create(Schema.Type.STRING),
                                Schema.create(Schema.Type.BOOLEAN)),
                        any(List.of("Variant(Bool, Int64, String)", "Dynamic", "String")),
                        () -> any(List.<Object>of(anyLong(), text(), true)));
            default ->
                record(Stream.generate(() -> any(depth - 1))
                        .limit(random.nextInt(1, 4))
                        .toList());
        };
    }

    /** Its fields are f0, f1 and so on. */
    Shape record(List<Shape> parts) {
        List<Schema.Field> fields = new ArrayList<>();
        for (Shape part : parts) fields.add(new Schema.Field("f" + fields.size(), part.schema));
        Schema schema = Schema.createRecord(name(), null, null, false, fields);
        String column = IntStream.range(0, parts.size())
                .mapToObj(i -> "f" + i + " " + parts.get(i).column)
                .collect(joining(", ", "Tuple(", ")"));
        return new Shape(schema, column, () -> {
            var record = new GenericData.Record(schema);
            for (int i = 0; i < parts.size(); i++)
                record.put(i, parts.get(i).values.get());
            return record;
        });
    }

    /** What Apache's reader gave, as a producer of JSON would write it. */
    static String json(Object value) {
        return switch (value) {
            case null -> "null";
            case GenericRecord record ->
                record.getSchema().getFields().stream()
                        .map(field -> json(field.name()) + ":" + json(record.get(field.pos())))
                        .collect(joining(",", "{", "}"));
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                        .collect(joining(",", "{", "}"));
            case Collection<?> list -> list.stream().map(RandomAvro::json).collect(joining(",", "[", "]"));
            case ByteBuffer bytes -> json(UTF_8.decode(bytes.duplicate()));
            case GenericFixed fixed -> json(new String(fixed.bytes(), UTF_8));
            case LocalDateTime time -> json(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
            case Number number -> number.toString();
            case Boolean flag -> flag.toString();
            default -> new TextNode(value.toString()).toString();
        };
    }

    private static Shape plain(Schema.Type type, String column, Supplier<Object> values) {
        return new Shape(Schema.create(type), column, values);
    }

    private static Shape logical(LogicalType type, Schema base, String column, Supplier<Object> values) {
        return new Shape(type.addToSchema(base), column, values);
    }

    private static Shape counted(LogicalType type, String column, Supplier<Object> values) {
        return logical(type, Schema.create(Schema.Type.LONG), column, values);
    }

    private Schema fixed(int size) {
        return Schema.createFixed(name(), null, null, size);
    }

    private String name() {
        return "T" + names++;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private long anyLong() {
        return random.nextInt(20) == 0
                ? any(List.of(Long.MIN_VALUE, Long.MAX_VALUE))
                : random.nextLong() >> random.nextInt(64);
    }

    private BigDecimal decimal(int maxBits, int scale) {
        var digits = new BigInteger(random.nextInt(maxBits + 1), random);
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
    }

    private String text() {
        return Stream.generate(() -> any(List.of("a", "17", "plain words ", "é", "\"", "\\", "\n", "😀")))
                .limit(random.nextInt(12))
                .collect(joining());
    }

    private LocalTime time() {
        return LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L));
    }

    private Instant instant(long firstSecond) {
        return Instant.ofEpochSecond(random.nextLong(firstSecond, 4_000_000_000L), random.nextInt(1_000_000_000));
    }

    private LocalDateTime local() {
        return LocalDateTime.ofInstant(instant(86_400), ZoneOffset.UTC);
    }
}
