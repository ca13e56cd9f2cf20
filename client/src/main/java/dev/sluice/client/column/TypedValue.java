package dev.sluice.client.column;

/**
 * A value of a Variant, a Geometry or a Dynamic, with the type that it has there. Write one to choose the type, and read one
 * to learn it.
 *
 * @param type a ClickHouse type, such as {@code Ring} or {@code Decimal(18, 2)}
 * @param value anything that a column of that type takes
 */
public record TypedValue(String type, Object value) {}
