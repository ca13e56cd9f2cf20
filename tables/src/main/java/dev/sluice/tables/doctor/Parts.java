package dev.sluice.tables.doctor;

import dev.sluice.tables.Changes;
import dev.sluice.tables.Grants;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableSettings;
import java.util.Comparator;
import java.util.Optional;

/**
 * How near a table is to refusing inserts with "Too many parts".
 *
 * @param most the active parts of its fullest partition
 * @param limit its {@code parts_to_throw_insert}
 */
public record Parts(String table, long most, long limit) {
    /** Of the table, its shards and its views' targets, the nearest. Empty if none has parts that the user may see. */
    public static Optional<Parts> nearestToLimit(Changes server, Table table) {
        return Grants.ifAllowed(() -> {
                    var settings = new TableSettings(server.db());
                    User user = User.of(server.db());
                    return Store.reachedFrom(table, server).stream()
                            .map(store -> of(store, settings, user))
                            .max(Comparator.comparingDouble(parts -> (double) parts.most / parts.limit));
                })
                .flatMap(nearest -> nearest);
    }

    private static Parts of(Store store, TableSettings settings, User user) {
        return new Parts(
                store.place(),
                store.partitions().stream()
                        .mapToLong(Store.Partition::parts)
                        .max()
                        .orElse(0),
                PartChecks.limit(
                        "parts_to_throw_insert", settings.of(store.table().engineClause()), user));
    }
}
