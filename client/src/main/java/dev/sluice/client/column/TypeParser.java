package dev.sluice.client.column;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Builds the column of a type.
 *
 * @param depth how many types enclose this one, counted through Dynamic and JSON, whose data names further types
 * @param sortsVariants whether a person may have written the name, and so a Variant's members in any order
 */
record TypeParser(ZoneId serverZone, int depth, boolean sortsVariants) {
    private static final Map<String, IntColumn.Kind> INTEGERS = IntColumn.kinds();
    /** A dictionary starts with a value, so its type alone takes this much memory. */
    private static final int MAX_DICTIONARY_WIDTH = 4096;

    private static final Map<String, String> SHAPES = Map.of(
            "Point", "Tuple(Float64, Float64)",
            "Ring", "Array(Point)",
            "LineString", "Array(Point)",
            "MultiPoint", "Array(Point)",
            "Polygon", "Array(Ring)",
            "MultiLineString", "Array(LineString)",
            "MultiPolygon", "Array(Polygon)");
    /** Unlike a Variant's, this order is fixed, and new shapes come last. */
    private static final List<String> GEOMETRY =
            List.of("LineString", "MultiLineString", "MultiPolygon", "Point", "Polygon", "Ring", "MultiPoint");

    static Column parse(String type, ZoneId serverZone) {
        return new TypeParser(serverZone, 0, true).column(type);
    }

    static boolean isGeo(String family) {
        return SHAPES.containsKey(family) || family.equals("Geometry");
    }

    Column column(String type) {
        return column(TypeName.of(type));
    }

    Column column(TypeName name) {
        if (depth > TypeName.MAX_DEPTH)
            throw new IllegalArgumentException("types are nested over " + TypeName.MAX_DEPTH + " deep");
        Column column = new TypeParser(serverZone, depth + 1, sortsVariants).build(name.text(), name);
        column.serverZone = serverZone;
        return column;
    }

    private Column build(String type, TypeName name) {
        return switch (name.family()) {
            case "String" -> new StringColumn(type);
            case "FixedString" -> new FixedStringColumn(type, name.number(0, 1, 0xff_ffff));
            case "Bool" -> new BoolColumn(type);
            case "BFloat16" -> new FloatColumn(type, 2);
            case "Float32" -> new FloatColumn(type, 4);
            case "Float64" -> new FloatColumn(type, 8);
            case "Decimal", "Decimal32", "Decimal64", "Decimal128", "Decimal256" ->
                new DecimalColumn(type, name.decimalPrecision(), name.decimalScale());
            case "UUID" -> new UuidColumn(type);
            case "IPv4" -> new Ipv4Column(type);
            case "IPv6" -> new Ipv6Column(type);
            case "Date" -> new DateColumn(type, false);
            case "Date32" -> new DateColumn(type, true);
            case "DateTime" -> DateTimeColumn.seconds(type, zone(name, 0));
            case "DateTime64" -> DateTimeColumn.ticks(type, name.timePrecision(), zone(name, 1));
            case "Time" -> new TimeColumn(type, 4, 0);
            case "Time64" -> new TimeColumn(type, 8, name.timePrecision());
            case "Enum8" -> new EnumColumn(type, 1, name.labels(1));
            case "Enum16" -> new EnumColumn(type, 2, name.labels(2));
            case "Nothing" -> new EmptyColumn(type, false);
            case "Nullable" -> new NullableColumn(type, column(name.type(0)));
            case "LowCardinality" -> lowCardinality(name);
            case "Array" -> new ArrayColumn(type, column(name.type(0)));
            case "Map" -> new MapColumn(type, column(name.type(0)), column(name.type(1)));
            case "Tuple" -> tuple(type, name);
            case "Nested" ->
                new ArrayColumn(
                        type, tuple("Tuple" + type.substring(name.family().length()), name));
            case "SimpleAggregateFunction" -> column(name.type(1));
            case "Variant" -> variant(name);
            case "Geometry" ->
                new VariantColumn(type, GEOMETRY.stream().map(this::column).toList());
            case "Dynamic" -> new DynamicColumn(type, name.maxTypes(), "JSON", this);
            case "JSON" -> new JsonColumn(type, JsonType.of(name), this);
            default -> other(type, name);
        };
    }

    private Column other(String type, TypeName name) {
        IntColumn.Kind integer = INTEGERS.get(name.family());
        if (integer != null) return new IntColumn(type, integer);
        String shape = SHAPES.get(name.family());
        if (shape != null) return build(type, TypeName.of(shape));
        int interval = IntervalColumn.FAMILIES.indexOf(name.family());
        if (interval < 0) throw name.unsupported();
        return new IntervalColumn(type, interval);
    }

    private Column lowCardinality(TypeName name) {
        Column inner = column(name.type(0));
        Column entries = inner instanceof NullableColumn nullable ? nullable.values() : inner;
        boolean small = entries instanceof FixedWidthColumn fixed && fixed.width <= MAX_DICTIONARY_WIDTH;
        if (!small && !(entries instanceof StringColumn)) throw name.unsupported();
        return new LowCardinalityColumn(name.text(), entries, inner instanceof NullableColumn);
    }

    private Column tuple(String type, TypeName name) {
        if (name.arity() == 0) return new EmptyColumn(type, true);
        return new TupleColumn(type, name.elementNames(), columns(name.elementTypes()));
    }

    private Column variant(TypeName name) {
        if (name.arity() > VariantColumn.NULL_TAG) throw name.malformed();
        return new VariantColumn(
                name.text(), columns(sortsVariants ? BinaryTypeWriter.sortedMembers(name) : name.types()));
    }

    private List<Column> columns(List<TypeName> types) {
        return types.stream().map(this::column).toList();
    }

    private ZoneId zone(TypeName name, int index) {
        return name.arity() > index ? TimeZones.of(name.string(index)) : serverZone;
    }
}
