package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.UNSAFE;
import static dev.sluice.tables.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ProfileEvent;
import dev.sluice.client.Session;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import dev.sluice.tables.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test brings a trouble about, sees the finding, applies its fix, and sees both go. */
class CheckupTest extends ServerFixture {
    private static final String ONE_ROW = "INSERT INTO t (id) VALUES (1)";

    @Test
    void aMendedTableIsOnlyWarnedOfPowerCuts() {
        run("CREATE TABLE t (id UInt64)" + PLAIN, ONE_ROW);
        var checkup = new Checkup(Changes.on(db));
        assertThat(checkup.examine(List.of()))
                .extracting(Finding::check)
                .containsExactly(Check.RETRY, Check.RETRY, Check.FSYNC);
        new Doctor(db).examine(List.of()).forEach(new Doctor(db)::fix);
        assertThat(checkup.examine(List.of()))
                .extracting(Finding::check, Finding::severity)
                .containsExactly(tuple(Check.FSYNC, WARNING));
    }

    @Test
    void aViewsWindowThatInsertsOverflow() {
        var patient = new Patient(db, Check.WINDOW);
        run(
                "CREATE TABLE t (id UInt64) ENGINE = Null",
                "CREATE TABLE d (id UInt64)" + PLAIN + " SETTINGS non_replicated_deduplication_window = 3",
                "CREATE MATERIALIZED VIEW v TO d AS SELECT id FROM t");
        patient.isWell();
        assertThat(copiesAfterALateRetry(patient, 10)).isEqualTo(2);
        // The parts that merges have replaced still count.
        run("OPTIMIZE TABLE d FINAL");
        patient.isCuredBy(patient.has(UNSAFE, "remembers 3 parts, and it took 6"));
        assertThat(copiesAfterALateRetry(patient, 20)).isOne();
    }

    private long copiesAfterALateRetry(Patient patient, int id) {
        for (int later : List.of(0, 1, 2, 3, 4, 0))
            patient.insert("INSERT INTO t VALUES (" + (id + later) + ")", "batch " + (id + later));
        return patient.number("SELECT count() FROM d WHERE id = " + id);
    }

    @Test
    void aPartitionKeyThatReadsTheClock() {
        var patient = new Patient(db, Check.PARTITION_CLOCK);
        run("""
                CREATE TABLE t (id UInt64, at DateTime64(9) DEFAULT now64(9), tick Int64 MATERIALIZED toUnixTimestamp64Nano(at))
                ENGINE = MergeTree PARTITION BY tick ORDER BY id SETTINGS non_replicated_deduplication_window = 100""");
        for (int i = 0; i < 2; i++) patient.insert(ONE_ROW, "first");
        assertThat(patient.number("SELECT count() FROM t")).isEqualTo(2);
        patient.isCuredBy(patient.has(UNSAFE, "at DEFAULT now64(9)"));
        for (int i = 0; i < 2; i++) patient.insert(ONE_ROW, "second");
        assertThat(patient.number("SELECT count() FROM t")).isEqualTo(3);
    }

    @Test
    void insertsThatAreNotSynced() {
        var patient = new Patient(db, Check.FSYNC);
        run("CREATE TABLE t (id UInt64)" + PLAIN);
        assertThat(eventsOfAnInsert()).isNotEmpty().doesNotContain("FileSync", "DirectorySync");
        patient.isCuredBy(patient.has(WARNING, "power cut"));
        assertThat(eventsOfAnInsert()).contains("FileSync", "DirectorySync");
    }

    private List<String> eventsOfAnInsert() {
        List<ProfileEvent> events = new ArrayList<>();
        db.query("INSERT INTO t SELECT 1").onProfileEvent(events::add).execute();
        return events.stream().map(ProfileEvent::name).toList();
    }

    @Test
    void tooManyPartsUnlessTheyAreLarge() {
        var patient = new Patient(db, Check.PARTS);
        run(
                "CREATE TABLE t (id UInt64)" + PLAIN + " SETTINGS parts_to_throw_insert = 6",
                "SYSTEM STOP MERGES t",
                ONE_ROW,
                ONE_ROW);
        patient.isWell();
        run(ONE_ROW);
        patient.has(WARNING, "has 3 parts");
        run(ONE_ROW, ONE_ROW, ONE_ROW);
        assertThatThrownBy(() -> run(ONE_ROW)).hasMessageContaining("TOO_MANY_PARTS");

        run("ALTER TABLE t MODIFY SETTING max_avg_part_size_for_too_many_parts = 10", ONE_ROW);
        patient.isWell();

        run("ALTER TABLE t MODIFY SETTING max_avg_part_size_for_too_many_parts = '1Mi'");
        assertThatThrownBy(() -> run(ONE_ROW)).hasMessageContaining("TOO_MANY_PARTS");
        Finding finding = patient.has(WARNING, "has 7 parts");
        new Doctor(db).fix(finding);
        // A background merge may have taken some of the parts first.
        while (!patient.findings().isEmpty()) new Doctor(db).fix(finding);
        run(ONE_ROW);
    }

    @Test
    @Tag("slow")
    void aPartitionKeyThatIsTooFine() {
        var patient = new Patient(db, Check.PARTITIONS);
        run(
                "CREATE TABLE t (at DateTime, salt UInt32 MATERIALIZED rand()) ENGINE = MergeTree PARTITION BY toStartOfMinute(at) ORDER BY at");
        String insert = "INSERT INTO t SELECT 1800000000 + 60 * number FROM numbers(101)";
        assertThatThrownBy(() -> run(insert)).hasMessageContaining("Too many partitions");
        run(insert + " SETTINGS max_partitions_per_insert_block = 0");
        long salts = patient.number("SELECT sum(salt) FROM t");

        new Doctor(db).fix(patient.has(WARNING, "101 partitions"));
        run("DROP TABLE t_repartitioned");
        patient.isWell();
        assertThat(patient.number("SELECT sum(salt) FROM t")).isEqualTo(salts);
        assertThat(describe("t").partitionKey()).isEqualTo("toYYYYMM(at)");
        run(insert);
    }

    @Test
    @Tag("slow")
    void aWriterOfTinyInserts() {
        var patient = new Patient(db, Check.TINY_INSERTS);
        run("CREATE TABLE t (id UInt64)" + PLAIN);
        for (int i = 0; i < 100; i++) run(ONE_ROW);
        // The server logs an insert just after it has answered.
        do run("SYSTEM FLUSH LOGS");
        while (patient.findings().isEmpty());
        patient.parses(patient.has(WARNING, "100 inserts of about 1 rows"), "async_insert = 1");

        // The engine has no queue for asynchronous inserts, so here it is the writer that batches.
        for (int i = 0; i < 60; i++) run("INSERT INTO t SELECT number FROM numbers(1000)");
        run("SYSTEM FLUSH LOGS");
        patient.isWell();
    }

    @Test
    void aMutationThatFailsAndHoldsUpTheNext() {
        var patient = new Patient(db, Check.MUTATIONS);
        run("CREATE TABLE t (id UInt64, n UInt64)" + PLAIN, ONE_ROW);
        String wait = " SETTINGS mutations_sync = 1";
        assertThatThrownBy(() -> run("ALTER TABLE t UPDATE n = throwIf(id = 1, 'it''s bad') WHERE 1" + wait))
                .hasMessageContaining("it's bad");
        patient.isCuredBy(patient.has(WARNING, "it's bad"));
        run("ALTER TABLE t UPDATE n = 5 WHERE 1" + wait);
        assertThat(patient.number("SELECT n FROM t")).isEqualTo(5);
    }

    @Test
    void aStateFolderOnTheServersDiskOrInAContainer(@TempDir Path dir) throws IOException {
        var checkup = new Checkup(Changes.on(db));
        // The engine's folder is a temporary one too.
        assertThat(checkup.examineStateFolder(dir))
                .anyMatch(finding -> finding.problem().contains("ClickHouse's disk default"));
        assertThat(checkup.examineStateFolder(dir.resolve("missing"))).isEmpty();
        Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "sluice");
        try {
            assertThat(checkup.examineStateFolder(memory))
                    .singleElement()
                    .matches(finding ->
                            finding.severity() == UNSAFE && finding.problem().contains("in memory"));
        } finally {
            Files.delete(memory);
        }
        assertThat(StateFolderCheck.fleeting(dir, "overlay", UNSAFE)
                        .orElseThrow()
                        .problem())
                .contains("writable layer");
        assertThat(StateFolderCheck.fleeting(dir, "ext4", UNSAFE)).isEmpty();
    }

    @Test
    void developmentThatDiffersFromProduction(TestDatabase database) {
        String other = database.name() + "_production";
        run("CREATE DATABASE " + other);
        try (var production = ClickHouse.connect(database.url().replace(database.name(), other));
                Session development = db.session()) {
            run("CREATE TABLE t (id UInt64, v UInt64)" + PLAIN
                    + " SETTINGS enable_block_number_column = true, enable_block_offset_column = 1");
            run("CREATE TABLE same (id UInt64)" + PLAIN, "CREATE TABLE extra AS same");
            production.execute("CREATE TABLE same (id UInt64)" + PLAIN);
            production.execute(
                    "CREATE TABLE t (id UInt64, v UInt64) ENGINE = ReplacingMergeTree(v) ORDER BY id SETTINGS enable_block_number_column = 1");
            development.execute("SET allow_nondeterministic_mutations = 1");
            String update = "UPDATE t SET v = 1 WHERE 1";
            development.execute(update);

            var comparison = new Comparison(Changes.on(development), production);
            List<Finding> findings = comparison.examine(List.of());
            assertThat(findings)
                    .extracting(finding -> finding.subject() + ": " + finding.problem())
                    .containsExactly(
                            "the user: allow_nondeterministic_mutations is 1 here, and 0 in production",
                            "extra: it is only in development",
                            "t: its engine is MergeTree here, and ReplacingMergeTree(v) in production",
                            "t: its sorting key is () here, and (id) in production",
                            "t: enable_block_offset_column is 1 here, and 0 in production");
            findings.forEach(new Doctor(development)::fix);
            assertThatThrownBy(() -> development.execute(update)).hasMessageContaining("enable_block_offset_column");
            assertThat(new Comparison(Changes.on(development), production).examine(List.of(TableName.parse("t"))))
                    .hasSize(2)
                    .allMatch(finding -> finding.fix().isEmpty());
        } finally {
            run("DROP DATABASE " + other);
        }
    }
}
