package dev.sluice.gateway.delivery;

import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;

/**
 * What a request took from its table's last known layout, because the table could not be seen. If the layout differs at
 * delivery, nobody knows which of the two the sender meant. Queue names hold these names.
 */
enum Assumed {
    NOTHING,
    TYPES,
    TYPES_AND_ORDER;

    /** @throws RefusedException if the route's requests could be read in both layouts, with different results */
    void check(Route route, Table table) {
        if (this == NOTHING) return;
        Layout now = Layout.of(table);
        Format format = Format.find(route.format()).orElse(null);
        // A row of text shows by its number of fields which layout it is in.
        boolean counted = format != null
                && !format.isBinary()
                && now.listed().size() != route.columns().size();
        if (this == TYPES_AND_ORDER && !counted && !now.listed().equals(route.columns()))
            throw ambiguous("the columns %s, and now has %s".formatted(route.columns(), now.listed()));
        if (format == null || !format.needsTypes()) return;
        route.types().forEach((column, type) -> {
            String current = now.types().getOrDefault(column, type);
            if (!current.equals(type))
                throw ambiguous("%s as %s, and now has it as %s".formatted(column, type, current));
        });
    }

    private static RefusedException ambiguous(String change) {
        return new RefusedException(
                "it came while ClickHouse was out of reach, and may be meant either way: the table last had " + change);
    }
}
