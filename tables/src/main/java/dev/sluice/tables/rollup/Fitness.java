package dev.sluice.tables.rollup;

import dev.sluice.tables.Cluster;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.Table;
import dev.sluice.tables.rollup.Aggregation.Typed;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses a declaration whose rollup could not stay equal to its source. */
final class Fitness {
    private static final String HAS_SEPARATE_COPIES =
            "SELECT countIf(replica_num > 1) > 0 FROM system.clusters WHERE cluster = {name:String}";

    private static final Pattern WIDEST = Pattern.compile("\\b(U?Int256|Decimal\\((39|[4-7]\\d),)");

    private Fitness() {}

    static void checkSource(Site site, Table source) {
        String engine = source.engine();
        if (engine.matches(".*(Replacing|Collapsing|Coalescing).*")) {
            throw new IllegalArgumentException(
                    "%s is a %s, whose rows are replaced: a rollup would count every version of a row. Roll up a table that only grows"
                            .formatted(source.name(), engine));
        }
        if (engine.equals("Distributed"))
            throw new IllegalArgumentException(
                    source.name() + " is Distributed: name its shards' table, with --cluster");
        if (!engine.matches("(Replicated|Shared)?MergeTree")) {
            throw new IllegalArgumentException(
                    "%s is a %s, which does not keep the rows that were inserted; a rollup needs a MergeTree to be checked against"
                            .formatted(source.name(), engine));
        }
        Cluster cluster = site.changes().cluster().orElse(null);
        if (Replicas.isEngine(engine) && cluster == null) {
            throw new IllegalArgumentException(
                    source.name() + " is replicated: add --cluster, or inserts on other replicas would not be counted");
        }
        if (!Replicas.isEngine(engine)
                && cluster != null
                && site.read(HAS_SEPARATE_COPIES).param("name", cluster.name()).one(Boolean.class)) {
            throw new IllegalArgumentException(
                    "the cluster %s has replicas, and %s is not replicated".formatted(cluster.name(), source.name()));
        }
    }

    static void checkExpressions(Site site, Rollup rollup) {
        if (rollup.keys().isEmpty() || rollup.measures().isEmpty())
            throw new IllegalArgumentException("a rollup needs at least one key and one measure");
        Stream.concat(
                        rollup.keys().stream().map(Key::expression),
                        rollup.measures().stream().map(Measure::argument))
                .filter(expression -> site.catalog().varies(site.db(), expression))
                .forEach(expression -> {
                    throw new IllegalArgumentException(expression
                            + " can give another value for the same row; keep the value in a column of the source");
                });
    }

    static void checkSums(Rollup rollup, List<String> argumentTypes) {
        for (int i = 0; i < argumentTypes.size(); i++) {
            Measure measure = rollup.measures().get(i);
            if (measure.adds() && WIDEST.matcher(argumentTypes.get(i)).find()) {
                throw new IllegalArgumentException(
                        "the measure %s adds values of %s; there is no wider type, so the sum could wrap around unnoticed. If they fit in 128 bits, narrow them with accurateCast"
                                .formatted(measure.name(), argumentTypes.get(i)));
            }
        }
    }

    static void checkKeys(Rollup rollup, List<Typed> columns) {
        for (Typed key : columns.subList(0, rollup.keys().size())) {
            if (key.type().matches(".*\\b(Nullable|B?Float\\d+)\\b.*")) {
                throw new IllegalArgumentException(
                        "the key %s is a %s; a key must not be NULL or a float, so use ifNull or toDecimal64"
                                .formatted(key.name(), key.type()));
            }
        }
    }
}
