package dev.sluice.bench.commands;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sluice.app.demo.Bets;
import dev.sluice.bench.Processes;
import dev.sluice.gateway.delivery.Dump;
import dev.sluice.pipeline.DeadLetters;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The ways in that {@code bench/run load} leaves out, and dead letters. */
final class LoadingTasks {
    private static final int ROWS_A_DUMP = 10_000;
    private static final int DONE_WITH_DEAD_LETTERS = 3;

    private final Desk desk;
    private final Path flawed;
    private String output = "";

    LoadingTasks(Desk desk) {
        this.desk = desk;
        flawed = desk.file("flawed.jsonl");
    }

    List<Task> all() {
        int bad = desk.rows / 10;
        return List.of(
                compressed("gz", "gzip", GZIPOutputStream::new),
                compressed("zst", "zstd", ZstdOutputStream::new),
                new Task("load --create", this::dropTable, () -> load(desk.bets, "--create"), null, this::hasAllRows),
                new Task(
                        "load, with every tenth row bad",
                        this::prepareFlawed,
                        this::loadFlawed,
                        () -> desk.post(flawed, "SETTINGS input_format_allow_errors_ratio = 1"),
                        () -> desk.count("t") == desk.rows - bad),
                new Task(
                        "dead-letters list, after that",
                        this::makeLetters,
                        () -> output = desk.sluice("dead-letters", "list", "--limit", "5"),
                        null,
                        () -> output.lines()
                                        .filter(line -> line.contains("player_id"))
                                        .count()
                                == 5),
                new Task(
                        "dead-letters replay",
                        this::makeLettersAndMend,
                        () -> desk.sluice("dead-letters", "replay"),
                        null,
                        this::hasAllRows),
                new Task(
                        "dead-letters drop",
                        this::makeLetters,
                        () -> desk.sluice("dead-letters", "drop", "--all"),
                        null,
                        () -> desk.count(DeadLetters.TABLE) == 0),
                new Task(
                        "import-dumps, of 10,000 rows each",
                        this::prepareDumps,
                        () -> desk.sluice("import-dumps", "dumps"),
                        this::postDumps,
                        this::hasAllRows));
    }

    private interface Packer {
        OutputStream around(OutputStream file) throws IOException;
    }

    private Task compressed(String suffix, String encoding, Packer packer) {
        Path packed = desk.file("bets.jsonl." + suffix);
        Task.Step setUp = () -> {
            desk.reset();
            if (Files.exists(packed)) return;
            try (OutputStream out = packer.around(new BufferedOutputStream(Files.newOutputStream(packed)))) {
                Files.copy(desk.bets, out);
            }
        };
        return new Task(
                "load, from ." + suffix,
                setUp,
                () -> load(packed),
                () -> desk.curl(
                        "INSERT INTO t FORMAT JSONEachRow",
                        "-H",
                        "Content-Encoding: " + encoding,
                        "--data-binary",
                        "@" + packed),
                this::hasAllRows);
    }

    private void load(Path file, String... options) throws IOException, InterruptedException {
        desk.sluice(Stream.concat(Stream.of("load", file.toString(), "--table", "t"), Stream.of(options))
                .toArray(String[]::new));
    }

    private boolean hasAllRows() {
        return desk.count("t") == desk.rows;
    }

    private void dropTable() {
        desk.db.execute("DROP TABLE IF EXISTS t SYNC");
    }

    private void prepareFlawed() throws IOException {
        desk.reset();
        if (Files.exists(flawed)) return;
        Files.writeString(
                flawed, Files.readString(desk.bets).replaceAll("0,\"player_id\":\\d+", "0,\"player_id\":\"guest\""));
    }

    private void loadFlawed() throws IOException, InterruptedException {
        Processes.output(desk.command("load", flawed.toString(), "--table", "t"), DONE_WITH_DEAD_LETTERS);
    }

    private void makeLetters() throws IOException, InterruptedException {
        prepareFlawed();
        loadFlawed();
    }

    private void makeLettersAndMend() throws IOException, InterruptedException {
        makeLetters();
        desk.db.execute("CREATE OR REPLACE TABLE t (" + Bets.COLUMNS.replace("UInt32", "String")
                + ") ENGINE = MergeTree " + Bets.LAYOUT + " AS SELECT * FROM t");
        Bets.makeSafe(desk.db, "t");
    }

    private void prepareDumps() throws IOException {
        desk.reset();
        Path dir = desk.file("dumps");
        if (Files.exists(dir)) return;
        Files.createDirectory(dir);
        List<String> lines = Files.readAllLines(desk.bets);
        for (int first = 0; first < lines.size(); first += ROWS_A_DUMP) {
            Files.writeString(
                    dir.resolve("dump202612100000001-" + first + "-502.dmp"),
                    "INSERT INTO t FORMAT JSONEachRow\n"
                            + String.join("\n", lines.subList(first, Math.min(lines.size(), first + ROWS_A_DUMP))));
        }
    }

    private void postDumps() throws IOException, InterruptedException {
        for (Dump dump : Dump.in(desk.file("dumps"))) desk.curl("", "--data-binary", "@" + dump.file());
    }
}
