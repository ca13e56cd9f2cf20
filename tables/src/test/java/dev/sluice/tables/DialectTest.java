package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.proof.InsertSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine is the only release at hand, so it answers the questions that are meant for older ones. */
class DialectTest extends ServerFixture {
    @ParameterizedTest
    @ValueSource(strings = {"24.7.6.8", "24.3.18.7", "23.12.1.1", "18.16.1", "unknown"})
    void anOlderServerIsRefusedByName(String version) {
        assertThatThrownBy(() -> new Dialect(db, version))
                .hasMessageContaining("Sluice needs ClickHouse 24.8 or later, and this is " + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"24.8.14.39", "24.10.1.1", "25.3.6.10034.altinitystable", "26.7.2.1", "27.1.1.1"})
    void noSettingIsLeftOutThatTheServerHasOrThatNoReleaseExcuses(String version) {
        Map<String, Object> settings = Map.of("async_insert", 0, "deduplicate_insert", "enable", "misspelt", 1);
        assertThat(new Dialect(db, version).known(settings)).isEqualTo(settings);
    }

    @Test
    void everyPinnedSettingThatCameAfterTheOldestReleaseMayBeLeftOut() {
        // The server's history has each new setting, and each new default of an old one.
        List<String> changed = db.query("""
                        SELECT DISTINCT change.name FROM system.settings_changes ARRAY JOIN changes AS change
                        WHERE type = 'Session' AND arrayMap(toUInt32, splitByChar('.', version)) > [24, 8]
                            AND has({names:Array(String)}, change.name)""")
                .param("names", InsertSettings.fenced("token", Duration.ZERO).keySet())
                .list(String.class);
        assertThat(changed)
                .filteredOn(name -> !Dialect.LATER_SETTINGS.contains(name))
                .containsExactlyInAnyOrder("async_insert", "deduplicate_blocks_in_dependent_materialized_views");
    }

    @Test
    void onAnOlderServerNoFunctionThatVariesIsMissed() {
        var old = new Dialect(db, "24.8.14.39");
        List<String> missed = db.query(
                        "SELECT name FROM system.functions WHERE NOT is_aggregate AND NOT ifNull(deterministic, 0)"
                                + " AND NOT match(lower(name), {names:String})")
                .param("names", Dialect.VARYING_NAMES)
                .list(String.class);
        assertThat(missed).isEmpty();
        assertThat(old.anyVaries(db, Set.of("todate", "now64"))).isTrue();
        assertThat(old.anyVaries(db, Set.of("cityhash64", "siphash64", "inthash32", "toyyyymm", "sumstate", "cast")))
                .isFalse();
    }
}
