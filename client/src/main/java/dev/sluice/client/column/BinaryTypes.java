package dev.sluice.client.column;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Map;

/** The first byte of each type in ClickHouse's binary encoding of types. */
final class BinaryTypes {
    static final int NOTHING = 0x00;
    static final int DATE_TIME = 0x11;
    static final int ZONED_DATE_TIME = 0x12;
    static final int DATE_TIME64 = 0x13;
    static final int ZONED_DATE_TIME64 = 0x14;
    static final int FIXED_STRING = 0x16;
    static final int ENUM8 = 0x17;
    static final int ENUM16 = 0x18;
    static final int DECIMAL32 = 0x19;
    static final int DECIMAL64 = 0x1a;
    static final int DECIMAL128 = 0x1b;
    static final int DECIMAL256 = 0x1c;
    static final int ARRAY = 0x1e;
    static final int TUPLE = 0x1f;
    static final int NAMED_TUPLE = 0x20;
    static final int INTERVAL = 0x22;
    static final int NULLABLE = 0x23;
    static final int AGGREGATE = 0x25;
    static final int LOW_CARDINALITY = 0x26;
    static final int MAP = 0x27;
    static final int VARIANT = 0x2a;
    static final int DYNAMIC = 0x2b;
    static final int CUSTOM = 0x2c;
    static final int SIMPLE_AGGREGATE = 0x2e;
    static final int NESTED = 0x2f;
    static final int JSON = 0x30;
    static final int TIME64 = 0x34;
    static final int QBIT = 0x36;
    static final int STRIDED_QBIT = 0x37;

    /** Marks a function's parameter as a UInt64. */
    static final int UNSIGNED_PARAMETER = 0x01;

    /** The types that are one byte and no more. */
    static final Map<String, Integer> CODES = Map.ofEntries(
            entry("Nothing", NOTHING),
            entry("UInt8", 0x01),
            entry("UInt16", 0x02),
            entry("UInt32", 0x03),
            entry("UInt64", 0x04),
            entry("UInt128", 0x05),
            entry("UInt256", 0x06),
            entry("Int8", 0x07),
            entry("Int16", 0x08),
            entry("Int32", 0x09),
            entry("Int64", 0x0a),
            entry("Int128", 0x0b),
            entry("Int256", 0x0c),
            entry("Float32", 0x0d),
            entry("Float64", 0x0e),
            entry("Date", 0x0f),
            entry("Date32", 0x10),
            entry("DateTime", DATE_TIME),
            entry("String", 0x15),
            entry("UUID", 0x1d),
            entry("IPv4", 0x28),
            entry("IPv6", 0x29),
            entry("Bool", 0x2d),
            entry("BFloat16", 0x31),
            entry("Time", 0x32));

    static final Map<Integer, String> NAMES =
            CODES.entrySet().stream().collect(toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

    private BinaryTypes() {}
}
