package dev.sluice.client.column;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a binary-encoded type into its name. */
final class BinaryTypeReader {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");
    /** A NULL is one byte in a shared value, but a whole placeholder in a column. */
    private static final int MAX_PLACEHOLDER_BYTES = 1024;
    /** The most that a zero takes, in any type but FixedString. */
    private static final int ZERO_BYTES = 32;

    private final WireInput in;
    private final boolean limitsPlaceholders;
    private int depth;
    private long zeroBytes;

    @FunctionalInterface
    private interface Part {
        String read() throws IOException;
    }

    BinaryTypeReader(WireInput in, boolean limitsPlaceholders) {
        this.in = in;
        this.limitsPlaceholders = limitsPlaceholders;
    }

    String type() throws IOException {
        WireInput.bounded(++depth, TypeName.MAX_DEPTH, "the depth of a type");
        zeroBytes += ZERO_BYTES;
        int code = in.readByte();
        String plain = BinaryTypes.NAMES.get(code);
        String type = plain != null ? plain : withArguments(code);
        depth--;
        return type;
    }

    private String withArguments(int code) throws IOException {
        return switch (code) {
            case BinaryTypes.ZONED_DATE_TIME -> "DateTime(" + string() + ")";
            case BinaryTypes.DATE_TIME64 -> "DateTime64(" + in.readByte() + ")";
            case BinaryTypes.ZONED_DATE_TIME64 -> "DateTime64(" + in.readByte() + ", " + string() + ")";
            case BinaryTypes.TIME64 -> "Time64(" + in.readByte() + ")";
            case BinaryTypes.FIXED_STRING -> {
                int width = count();
                zeroBytes += width;
                yield "FixedString(" + width + ")";
            }
            case BinaryTypes.ENUM8 -> "Enum8" + list(() -> string() + " = " + (byte) in.readByte());
            case BinaryTypes.ENUM16 -> "Enum16" + list(() -> string() + " = " + (short) in.readFixed(2));
            case BinaryTypes.DECIMAL32, BinaryTypes.DECIMAL64, BinaryTypes.DECIMAL128, BinaryTypes.DECIMAL256 ->
                "Decimal(" + in.readByte() + ", " + in.readByte() + ")";
            case BinaryTypes.INTERVAL ->
                IntervalColumn.FAMILIES.get(
                        WireInput.bounded(in.readByte(), IntervalColumn.FAMILIES.size() - 1, "an interval's unit"));
            case BinaryTypes.ARRAY -> "Array(" + type() + ")";
            case BinaryTypes.NULLABLE -> nullable();
            case BinaryTypes.LOW_CARDINALITY -> "LowCardinality(" + type() + ")";
            case BinaryTypes.MAP -> "Map(" + type() + ", " + type() + ")";
            case BinaryTypes.TUPLE -> "Tuple" + list(this::type);
            case BinaryTypes.NAMED_TUPLE -> "Tuple" + list(this::element);
            case BinaryTypes.NESTED -> "Nested" + list(this::element);
            case BinaryTypes.VARIANT -> "Variant" + list(this::type);
            case BinaryTypes.DYNAMIC -> DynamicColumn.name(in.readByte());
            case BinaryTypes.JSON -> json();
            case BinaryTypes.SIMPLE_AGGREGATE -> simpleAggregate();
            case BinaryTypes.CUSTOM -> {
                String name = in.readString();
                if (!TypeParser.isGeo(name)) throw new MalformedDataException("the type " + name + " is not supported");
                yield name;
            }
            case BinaryTypes.AGGREGATE -> throw unsupported("AggregateFunction");
            case BinaryTypes.QBIT, BinaryTypes.STRIDED_QBIT -> throw unsupported("QBit");
            default -> throw new MalformedDataException("the type with the binary code " + code + " is not supported");
        };
    }

    private static MalformedDataException unsupported(String family) {
        return new MalformedDataException(
                String.valueOf(TypeName.of(family).unsupported().getMessage()));
    }

    private String nullable() throws IOException {
        long before = zeroBytes;
        String inner = type();
        if (limitsPlaceholders)
            WireInput.bounded(zeroBytes - before, MAX_PLACEHOLDER_BYTES, "the width of a Nullable in a Dynamic value");
        return "Nullable(" + inner + ")";
    }

    private String json() throws IOException {
        WireInput.bounded(in.readByte(), 0, "the version of a JSON type");
        int maxPaths = count();
        int maxTypes = in.readByte();
        List<String> more = parts(() -> name(true) + " " + type());
        more.addAll(parts(() -> "SKIP " + name(true)));
        more.addAll(parts(() -> "SKIP REGEXP " + string()));
        return JsonType.name(maxPaths, maxTypes, more);
    }

    private String simpleAggregate() throws IOException {
        String function = name(false);
        String parameters = list(() -> {
            if (in.readByte() != BinaryTypes.UNSIGNED_PARAMETER) throw unsupported("SimpleAggregateFunction");
            return Long.toUnsignedString(in.readVarUInt());
        });
        return "SimpleAggregateFunction(" + function + (parameters.equals("()") ? "" : parameters) + ", "
                + String.join(", ", parts(this::type)) + ")";
    }

    private String element() throws IOException {
        return name(false) + " " + type();
    }

    private String name(boolean path) throws IOException {
        String name = in.readString();
        boolean keyword = path && name.equalsIgnoreCase("SKIP");
        return PLAIN_NAME.matcher(name).matches() && !keyword ? name : Sql.identifier(name);
    }

    private String string() throws IOException {
        return ValueText.literal(in.readString());
    }

    private String list(Part part) throws IOException {
        return "(" + String.join(", ", parts(part)) + ")";
    }

    private List<String> parts(Part part) throws IOException {
        List<String> parts = new ArrayList<>();
        for (int left = count(); left > 0; left--) parts.add(part.read());
        return parts;
    }

    private int count() throws IOException {
        return WireInput.bounded(in.readVarUInt(), Integer.MAX_VALUE, "a number in a type");
    }
}
