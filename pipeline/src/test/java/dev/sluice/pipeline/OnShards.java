package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The Distributed table t on the first of two engines, over their tables "local", and the steps that its tests share. */
abstract class OnShards {
    static TwoShards shards;

    ClickHouse first;
    ClickHouse second;

    @BeforeAll
    static void startEngines(@TempDir Path dir) throws IOException {
        shards = new TwoShards(dir, "");
    }

    @AfterAll
    static void stopEngines() {
        shards.close();
    }

    @BeforeEach
    void connect() {
        first = ClickHouse.connect(shards.first.url());
        second = ClickHouse.connect(shards.second.url());
    }

    @AfterEach
    void dropTables() {
        shards.toSecond.clear();
        for (ClickHouse db : List.of(first, second)) {
            try (db) {
                db.query("SELECT name FROM system.tables WHERE database = currentDatabase()")
                        .list(String.class)
                        .forEach(table -> db.execute("DROP TABLE " + table));
            }
        }
    }

    void onBoth(String statement) {
        first.execute(statement);
        second.execute(statement);
    }

    /** Creates the tables, and mends them on each server. */
    void create(String definition, String key) {
        onBoth("CREATE TABLE local " + definition);
        distribute("two", key);
        fix(second, "local");
        fix(first, "t");
    }

    void distribute(String cluster, String key) {
        first.execute("CREATE OR REPLACE TABLE t AS local ENGINE = Distributed('%s', default, local, %s)"
                .formatted(cluster, key));
    }

    static void fix(ClickHouse db, String table) {
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse(table))).forEach(doctor::fix);
    }

    Pipeline pipeline() {
        return OnServer.pipeline(first).build();
    }

    void crashAfterLanding(Source source) {
        crashAfterLanding(pipeline(), source);
    }

    /** Runs a worker that dies when its first batch is stored, before it can acknowledge it. */
    static void crashAfterLanding(Pipeline pipeline, Source source) {
        var dying = new HookedSource(source) {
            @Override
            public void save(List<Checkpoint> checkpoints) throws IOException {
                if (checkpoints.getFirst().announcement().isEmpty()) throw new Crash();
                super.save(checkpoints);
            }
        };
        assertThatThrownBy(() -> pipeline.run(dying)).isInstanceOf(Crash.class);
    }

    /** The ids on both shards, each asked on its own. */
    List<Integer> ids() {
        return Stream.of(first, second)
                .flatMap(db -> db.query("SELECT id FROM local").list(Integer.class).stream())
                .sorted()
                .toList();
    }
}
