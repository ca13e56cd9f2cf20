package dev.sluice.client.column;

import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Turns a type's name into its binary encoding. */
final class BinaryTypeWriter {
    private final WireOutput out;
    private final boolean sortsVariants;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Standard(TypeName written, String name, byte[] encoded) {
        /** Which names the server quotes depends on its keywords, so a type with such quotes is taken as it is written. */
        String serversName() {
            return written.text().contains("`") ? written.text() : name;
        }
    }

    private BinaryTypeWriter(WireOutput out, boolean sortsVariants) {
        this.out = out;
        this.sortsVariants = sortsVariants;
    }

    /** Encodes a type whose Variants list their members in the server's order. */
    static byte[] encode(String type) throws IOException {
        return encode(TypeName.of(type), false);
    }

    /** The one spelling of a type that can be written in several ways, such as {@code Decimal32(2)}. */
    static String standardName(TypeName type) {
        return standard(type).name;
    }

    /** The members of a Variant in the order of their tags, which is that of the server's names for them. */
    static List<TypeName> sortedMembers(TypeName variant) {
        return sorted(variant).stream().map(Standard::written).toList();
    }

    private static List<Standard> sorted(TypeName variant) {
        return variant.types().stream()
                .map(BinaryTypeWriter::standard)
                .sorted(Comparator.comparing(Standard::serversName, TypeName.BYTE_ORDER))
                .toList();
    }

    private static Standard standard(TypeName type) {
        try {
            byte[] bytes = encode(type, true);
            String name = new BinaryTypeReader(new WireInput(new ByteArrayInputStream(bytes)), false).type();
            return new Standard(type, name, bytes);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static byte[] encode(TypeName type, boolean sortsVariants) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new WireOutput(bytes);
        new BinaryTypeWriter(out, sortsVariants).write(type);
        out.flush();
        return bytes.toByteArray();
    }

    private void write(TypeName type) throws IOException {
        switch (type.family()) {
            case "DateTime" -> {
                bytes(type.arity() > 0 ? BinaryTypes.ZONED_DATE_TIME : BinaryTypes.DATE_TIME);
                if (type.arity() > 0) out.writeString(type.string(0));
            }
            case "DateTime64" -> {
                bytes(type.arity() > 1 ? BinaryTypes.ZONED_DATE_TIME64 : BinaryTypes.DATE_TIME64, type.timePrecision());
                if (type.arity() > 1) out.writeString(type.string(1));
            }
            case "Time64" -> bytes(BinaryTypes.TIME64, type.timePrecision());
            case "FixedString" -> {
                bytes(BinaryTypes.FIXED_STRING);
                out.writeVarUInt(type.number(0, 1, 0xff_ffff));
            }
            case "Enum8" -> enumeration(BinaryTypes.ENUM8, type, 1);
            case "Enum16" -> enumeration(BinaryTypes.ENUM16, type, 2);
            case "Decimal", "Decimal32", "Decimal64", "Decimal128", "Decimal256" -> {
                int words = DecimalColumn.widthOf(type.decimalPrecision()) / 4;
                bytes(
                        BinaryTypes.DECIMAL32 + Integer.numberOfTrailingZeros(words),
                        type.decimalPrecision(),
                        type.decimalScale());
            }
            case "Array" -> container(BinaryTypes.ARRAY, type, 1);
            case "Nullable" -> container(BinaryTypes.NULLABLE, type, 1);
            case "LowCardinality" -> container(BinaryTypes.LOW_CARDINALITY, type, 1);
            case "Map" -> container(BinaryTypes.MAP, type, 2);
            case "Tuple" -> {
                bytes(type.elementNames().isEmpty() ? BinaryTypes.TUPLE : BinaryTypes.NAMED_TUPLE);
                elements(type.elementNames(), type.elementTypes());
            }
            case "Nested" -> {
                bytes(BinaryTypes.NESTED);
                elements(type.elementNames(), type.elementTypes());
            }
            case "Variant" -> {
                bytes(BinaryTypes.VARIANT);
                if (sortsVariants) members(sorted(type));
                else elements(List.of(), type.types());
            }
            case "Dynamic" -> bytes(BinaryTypes.DYNAMIC, type.maxTypes());
            case "JSON" -> json(JsonType.of(type));
            case "SimpleAggregateFunction" -> simpleAggregate(type);
            default -> plain(type);
        }
    }

    private void plain(TypeName type) throws IOException {
        Integer code = BinaryTypes.CODES.get(type.family());
        int interval = IntervalColumn.FAMILIES.indexOf(type.family());
        if (code != null) {
            bytes(code);
        } else if (interval >= 0) {
            bytes(BinaryTypes.INTERVAL, interval);
        } else if (TypeParser.isGeo(type.family())) {
            bytes(BinaryTypes.CUSTOM);
            out.writeString(type.family());
        } else {
            throw type.unsupported();
        }
    }

    private void enumeration(int code, TypeName type, int width) throws IOException {
        Map<String, Integer> labels = type.labels(width);
        bytes(code);
        out.writeVarUInt(labels.size());
        for (var label :
                labels.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
            out.writeString(label.getKey());
            out.writeFixed(label.getValue(), width);
        }
    }

    private void container(int code, TypeName type, int arity) throws IOException {
        bytes(code);
        for (int i = 0; i < arity; i++) write(type.type(i));
    }

    private void elements(List<String> names, List<TypeName> types) throws IOException {
        out.writeVarUInt(types.size());
        for (int i = 0; i < types.size(); i++) {
            if (!names.isEmpty()) out.writeString(names.get(i));
            write(types.get(i));
        }
    }

    /** Encoding each member again would take twice as long for each level of nesting. */
    private void members(List<Standard> members) throws IOException {
        out.writeVarUInt(members.size());
        for (Standard member : members) out.write(member.encoded, 0, member.encoded.length);
    }

    private void json(JsonType json) throws IOException {
        bytes(BinaryTypes.JSON, 0);
        out.writeVarUInt(json.maxPaths());
        bytes(json.maxTypes());
        elements(List.copyOf(json.typed().keySet()), List.copyOf(json.typed().values()));
        for (List<String> skips : List.of(json.skipped(), json.patterns())) {
            out.writeVarUInt(skips.size());
            for (String skip : skips) out.writeString(skip);
        }
    }

    private void simpleAggregate(TypeName type) throws IOException {
        TypeName function = type.type(0);
        bytes(BinaryTypes.SIMPLE_AGGREGATE);
        out.writeString(function.family());
        out.writeVarUInt(function.arity());
        for (int i = 0; i < function.arity(); i++) {
            bytes(BinaryTypes.UNSIGNED_PARAMETER);
            out.writeVarUInt(function.number(i, 0, Integer.MAX_VALUE));
        }
        elements(List.of(), type.types().subList(1, type.arity()));
    }

    private void bytes(int... values) throws IOException {
        for (int value : values) out.writeByte(value);
    }
}
