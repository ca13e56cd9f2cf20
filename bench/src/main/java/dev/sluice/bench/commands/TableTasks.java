package dev.sluice.bench.commands;

import dev.sluice.app.demo.Bets;
import dev.sluice.bench.Processes;
import dev.sluice.client.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The commands that read and look after tables. Each peer is the one statement that does the same, with no checks. */
final class TableTasks {
    private static final String TOTALS =
            "SELECT toDate(created_at) AS day, game, sum(amount) AS turnover FROM t GROUP BY day, game";
    private static final int ROWS_A_TABLE = 5000;

    private final Desk desk;
    private String output = "";

    TableTasks(Desk desk) {
        this.desk = desk;
    }

    List<Task> all() {
        Path printed = desk.file("printed.tsv");
        int tables = Math.ceilDiv(desk.rows, ROWS_A_TABLE);
        return List.of(
                new Task(
                        "query, printing all rows",
                        desk::fill,
                        () -> Processes.output(
                                desk.command("query", "SELECT * FROM t").redirectOutput(printed.toFile()), 0),
                        () -> desk.curl("SELECT * FROM t", "-d", "", "-o", printed.toString()),
                        () -> Files.readAllLines(printed).size() == desk.rows),
                new Task(
                        "update, of a quarter of the rows",
                        this::fillVersioned,
                        () -> desk.sluice("update", "t", "--where", "status = 'open'", "--set", "status=void"),
                        () -> desk.curl(
                                "INSERT INTO t SELECT * REPLACE ('void' AS status, 1 AS version) FROM (SELECT * FROM t FINAL WHERE status = 'open')"),
                        () -> desk.count("t FINAL WHERE status != 'open'") == desk.rows),
                new Task(
                        "rollup create",
                        desk::fill,
                        this::createRollup,
                        () -> desk.curl(
                                "CREATE TABLE daily ENGINE = SummingMergeTree ORDER BY (day, game) AS " + TOTALS),
                        this::rollupAddsUp),
                new Task(
                        "rollup check",
                        this::fillWithRollup,
                        () -> desk.sluice("rollup", "check", "daily"),
                        () -> desk.curl(TOTALS),
                        this::rollupAddsUp),
                new Task(
                        "rollup rebuild",
                        this::fillWithRollup,
                        () -> desk.sluice("rollup", "rebuild", "daily", "202612"),
                        null,
                        this::rollupAddsUp),
                new Task(
                        "export",
                        desk::fill,
                        () -> output = desk.sluice(
                                        "export",
                                        "t",
                                        "--overwrite",
                                        "--to",
                                        desk.file("out").toString())
                                .split("\t", 2)[0],
                        this::exportDirectly,
                        () -> desk.count("file(" + Sql.string(output) + ", Parquet)") == desk.rows),
                new Task(
                        "doctor, on " + tables + (tables == 1 ? " table" : " tables"),
                        () -> createTables(tables),
                        () -> output = desk.sluice("doctor"),
                        null,
                        () -> output.contains("safe to retry")),
                new Task(
                        "tiers show, on the same",
                        () -> {},
                        () -> output = desk.sluice("tiers", "show"),
                        null,
                        () -> output.lines().count() == tables + 1));
    }

    private void fillVersioned() throws IOException, InterruptedException {
        desk.reset(Bets.COLUMNS + ", version UInt64", "ReplacingMergeTree(version) ORDER BY bet_id");
        desk.post(desk.bets, "");
    }

    private void createRollup() throws IOException, InterruptedException {
        desk.sluice(
                "rollup",
                "create",
                "daily",
                "--source",
                "t",
                "--key",
                "day=toDate(created_at)",
                "--key",
                "game",
                "--measure",
                "turnover=sum(amount)");
    }

    private void fillWithRollup() throws IOException, InterruptedException {
        desk.fill();
        createRollup();
    }

    private boolean rollupAddsUp() {
        return desk.db
                        .query("SELECT (SELECT sum(turnover) FROM daily) = sum(amount) FROM t")
                        .one(Integer.class)
                == 1;
    }

    private void exportDirectly() throws IOException, InterruptedException {
        output = desk.file("direct.parquet").toString();
        desk.curl("INSERT INTO FUNCTION file(" + Sql.string(output)
                + ", Parquet) SETTINGS engine_file_truncate_on_insert = 1 SELECT * FROM t");
    }

    private void createTables(int count) {
        if (desk.count("system.tables WHERE database = currentDatabase() AND name = 't0'") > 0) return;
        desk.reset();
        for (int i = 0; i < count; i++) {
            desk.db.execute("CREATE TABLE t" + i + " AS t");
            desk.db.execute("INSERT INTO t" + i + " (bet_id) VALUES (1)");
        }
        desk.db.execute("DROP TABLE t SYNC");
    }
}
