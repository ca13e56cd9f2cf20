package dev.sluice.tables.tiers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ServerException;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.S3Store;
import dev.sluice.tables.export.Destination;
import dev.sluice.tables.export.Export;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tiers and export, with the printed policy and a real S3-compatible store. */
@Tag("slow")
class OnS3Test {
    private static S3Store store;
    private static Engine engine;
    private static ClickHouse db;

    @BeforeAll
    static void start(@TempDir Path dir) throws Exception {
        store = new S3Store(dir.resolve("store"));
        // The engine has this JVM's environment, so the keys go where the policy names them.
        String policy = new StoragePolicy("tiered", dir.resolve("warm & slow").toString(), store.url("cold"))
                .xml()
                .replace(" from_env=\"AWS_ACCESS_KEY_ID\"/>", ">" + S3Store.ACCESS_KEY + "</access_key_id>")
                .replace(" from_env=\"AWS_SECRET_ACCESS_KEY\"/>", ">" + S3Store.SECRET_KEY + "</secret_access_key>");
        engine = Engine.builder(dir.resolve("engine")).config(policy).start();
        db = ClickHouse.connect(engine.url());
    }

    @AfterAll
    static void stop() {
        if (db != null) db.close();
        if (engine != null) engine.kill();
        if (store != null) store.close();
    }

    @Test
    void partsMoveByAgeAndCanBeReadAfterACrash() throws InterruptedException {
        var name = TableName.parse("bets");
        db.execute(
                "CREATE TABLE bets (id UInt64, at DateTime64(3)) ENGINE = MergeTree PARTITION BY toDate(at) ORDER BY id"
                        + " TTL toDate(at) + INTERVAL 3 YEAR");
        new Doctor(db).examine(List.of(name)).forEach(new Doctor(db)::fix);
        db.execute(
                "INSERT INTO bets SELECT number, now() - toIntervalDay([0, 30, 30, 400, 400, 400][number + 1]) FROM numbers(6)");
        var tiers = new Tiers(Changes.on(db));
        assertThat(rowsByTier(tiers)).containsExactly("hot 6");

        tiers.set(name, "tiered", null, Map.of(Tier.WARM, Duration.ofDays(7), Tier.COLD, Duration.ofDays(90)));
        while (!rowsByTier(tiers).equals(List.of("hot 1", "warm 2", "cold 3"))) Thread.sleep(200);

        engine.kill();
        engine.restart();
        assertThat(db.query("SELECT sum(id) FROM bets").one(Long.class)).isEqualTo(15);
        assertThat(tiers.usage()).containsAll(tiers.usage(name)).allMatch(usage -> usage.bytes() > 0);
        assertThat(db.query("SELECT count() FROM s3({url:String}, {key:String}, {secret:String}, 'One')")
                        .param("url", store.url("cold/**"))
                        .param("key", S3Store.ACCESS_KEY)
                        .param("secret", S3Store.SECRET_KEY)
                        .one(Long.class))
                .isPositive();
        assertThat(db.query("SHOW CREATE TABLE bets").one(String.class)).contains("toIntervalYear(3)");
    }

    @Test
    void exportsToTheBucketAndKeepsTheKeysOutOfTheLog() {
        var name = TableName.parse("sales");
        db.execute(
                "CREATE TABLE sales ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id AS SELECT number AS id FROM numbers(1001)");
        var export = new Export(db, name, Destination.s3(store.url("out"), S3Store.ACCESS_KEY, S3Store.SECRET_KEY, ""));
        assertThat(export.write("0", false))
                .isEqualTo(new Export.File("0", store.url("out/sales-0.parquet"), 501, true));
        assertThat(export.write("0", false).written()).isFalse();

        db.execute("INSERT INTO sales VALUES (2000)");
        assertThatThrownBy(() -> export.write("0", false)).hasMessageContaining("501 rows, not the 502");
        assertThat(export.write("0", true).rows()).isEqualTo(502);

        var locked = new Export(db, name, Destination.s3(store.url("out"), S3Store.ACCESS_KEY, "wrong-secret", ""));
        assertThatThrownBy(() -> locked.write("1", false))
                .isInstanceOf(ServerException.class)
                .hasMessageNotContaining("wrong-secret");
        db.execute("SYSTEM FLUSH LOGS");
        assertThat(db.query("SELECT toString(tuple(*)) FROM system.query_log WHERE query LIKE '%sales-0.parquet%'")
                        .list(String.class))
                .isNotEmpty()
                .noneMatch(entry -> entry.contains(S3Store.SECRET_KEY));
    }

    private static List<String> rowsByTier(Tiers tiers) {
        return tiers.usage(TableName.parse("bets")).stream()
                .map(usage -> usage.tier() + " " + usage.rows())
                .toList();
    }
}
