package dev.sluice.tables.tiers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.ServerFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TiersTest extends ServerFixture {
    private static final TableName T = TableName.parse("t");
    private static final Map<Tier, Duration> COLD = Map.of(Tier.COLD, Duration.ofDays(90));

    @Test
    void aDryRunReplacesTheMovesAndKeepsEveryOtherRule() {
        run("""
                CREATE TABLE t (id UInt64, `the day` Date, n UInt64, note String) ENGINE = MergeTree
                PARTITION BY toYYYYMM(`the day`) ORDER BY (id, `the day`)
                TTL `the day` + 1 TO DISK 'default', `the day` + 2 WHERE note IN ('TO VOLUME', ' SETTINGS '),
                    `the day` + 3 GROUP BY id, `the day` SET n = sum(n), note = any(note)""");
        var before = describe("t");
        List<String> statements = new ArrayList<>();
        new Tiers(Changes.on(db).onCluster(new Cluster("main")).dryRun(statements::add)).set(T, "tiered", null, COLD);

        String alter = "ALTER TABLE " + before.name().sql() + " ON CLUSTER 'main' MODIFY ";
        assertThat(statements)
                .containsExactly(
                        alter + "SETTING storage_policy = 'tiered'",
                        alter + "TTL toDateTime(`the day`) + INTERVAL 90 DAY TO VOLUME 'cold', "
                                + "`the day` + 2 WHERE note IN ('TO VOLUME', ' SETTINGS '), "
                                + "`the day` + 3 GROUP BY id, `the day` SET n = sum(n), note = any(note)");
        assertThat(describe("t")).isEqualTo(before);
    }

    @Test
    void saysWhatIsMissing() {
        run("CREATE TABLE t (id UInt64, at DateTime)" + PLAIN);
        var tiers = new Tiers(Changes.on(db));
        assertThatThrownBy(() -> tiers.set(T, "tiered", null, COLD)).hasMessageContaining("--by");
        assertThatThrownBy(() -> tiers.set(T, "tiered", "id", COLD))
                .hasMessageContaining("no Date or DateTime column id");
        assertThatThrownBy(() -> tiers.set(T, "tiered", "at", COLD)).hasMessageContaining("sluice tiers policy");
        assertThatThrownBy(() -> tiers.set(
                        T, "tiered", "at", Map.of(Tier.WARM, Duration.ofDays(9), Tier.COLD, Duration.ofDays(8))))
                .hasMessageContaining("warm must come before cold");
        assertThatThrownBy(() -> new StoragePolicy("a><b", "/warm", null)).hasMessageContaining("letters, digits");
    }
}
