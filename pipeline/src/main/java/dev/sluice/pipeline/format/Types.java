package dev.sluice.pipeline.format;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.EmptyColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.JsonColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.UnionColumn;
import dev.sluice.pipeline.source.RefusedException;

/** Questions about a column's type. */
final class Types {
    private Types() {}

    /** The column inside any Nullable and LowCardinality. */
    static Column bare(Column column) {
        return switch (column) {
            case NullableColumn nullable -> nullable.values();
            case LowCardinalityColumn coded -> coded.dictionary();
            default -> column;
        };
    }

    static boolean isNumber(Column bare) {
        return bare instanceof IntColumn || bare instanceof DecimalColumn || bare instanceof FloatColumn;
    }

    /** A new, empty column of the same type. */
    static Column blank(Column column) {
        return Column.of(column.type(), column.serverZone());
    }

    /** Whether the type says what each of its values is, so that a value can be checked against it. */
    static boolean isDeclared(Column column) {
        return switch (bare(column)) {
            case ArrayColumn array -> isDeclared(array.elements());
            case TupleColumn tuple -> tuple.elements().stream().allMatch(Types::isDeclared);
            case Column other ->
                !(other instanceof UnionColumn || other instanceof JsonColumn || other instanceof EmptyColumn);
        };
    }

    /** Refuses a table in which the messages would have to fill a column that is not {@link #isDeclared}. */
    static void requireDeclared(Targets targets, String format) {
        for (int target = 0; target < targets.count(); target++) {
            if (isDeclared(targets.column(target))) continue;
            throw new RefusedException(
                    "cannot store %s exactly in the column %s, of type %s: leave it out of the list of columns, or send JSON"
                            .formatted(
                                    format,
                                    targets.names().get(target),
                                    targets.column(target).type()));
        }
    }
}
