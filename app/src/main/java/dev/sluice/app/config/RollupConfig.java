package dev.sluice.app.config;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.sync.PostgresUrl;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One rollup of a configuration.
 *
 * @param checkEvery the time between checks of all partitions, or null for none
 */
public record RollupConfig(
        Rollup rollup,
        @Nullable Duration checkEvery,
        @Nullable Postgres postgres) {
    private static final Duration SHORTEST = Duration.ofSeconds(1);

    /** Where the rollup is copied to, and how often. */
    public record Postgres(DataSource server, TableName table, Duration every) {}

    static List<RollupConfig> readAll(Section rollups) {
        return rollups.keys().stream()
                .map(name -> read(rollups.at(name, () -> TableName.parse(name)), rollups.section(name)))
                .toList();
    }

    private static RollupConfig read(TableName name, Section section) {
        section.allowing("source", "keys", "measures", "check-every", "postgres");
        Rollup rollup = new Rollup(name, section.required("source", TableName::parse), List.of(), List.of());
        if (section.isSection("keys")) {
            Section keys = section.section("keys");
            for (String key : keys.keys()) {
                Rollup before = rollup;
                rollup = keys.required(key, expression -> before.key(key, expression));
            }
        } else {
            for (String key : section.list("keys")) {
                Rollup before = rollup;
                rollup = section.at("keys", () -> before.key(key));
            }
        }
        Section measures = section.section("measures");
        for (String measure : measures.keys()) {
            Rollup before = rollup;
            rollup = measures.required(measure, call -> before.measure(measure, call));
        }
        if (rollup.keys().isEmpty()) throw section.missing("keys");
        if (rollup.measures().isEmpty()) throw section.missing("measures");
        return new RollupConfig(
                rollup,
                section.value("check-every", RollupConfig::interval).orElse(null),
                section.has("postgres") ? postgres(name, section.section("postgres")) : null);
    }

    private static Postgres postgres(TableName rollup, Section section) {
        section.allowing("url", "table", "every");
        return new Postgres(
                section.required("url", PostgresUrl::dataSource),
                section.value("table", TableName::parse).orElse(new TableName("", rollup.table())),
                section.value("every", RollupConfig::interval).orElse(Duration.ofMinutes(1)));
    }

    private static Duration interval(String text) {
        Duration interval = Values.duration(text);
        if (interval.compareTo(SHORTEST) < 0) throw new IllegalArgumentException("it must be at least 1s");
        return interval;
    }
}
