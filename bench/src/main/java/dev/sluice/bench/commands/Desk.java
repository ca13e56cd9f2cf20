package dev.sluice.bench.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.Processes;
import dev.sluice.bench.Workload;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A running ClickHouse, and a folder with a file of bets: what a user has at hand. */
final class Desk implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    final Engine engine = Engine.builder(file("engine")).timeZone("UTC").start();
    final ClickHouse db = ClickHouse.connect(engine.url());
    final Path bets = file("bets.jsonl");
    final int rows;

    Desk(int rows) throws IOException {
        this.rows = rows;
        Workload.BETS.write(bets, rows, rows);
    }

    Path file(String name) {
        return scratch.dir().resolve(name);
    }

    /** A command that works on this server, and in this folder. */
    ProcessBuilder command(String... arguments) {
        ProcessBuilder command =
                Processes.sluice(arguments).directory(scratch.dir().toFile());
        command.environment().put("SLUICE_URL", engine.url());
        return command;
    }

    String sluice(String... arguments) throws IOException, InterruptedException {
        return Processes.output(command(arguments), 0);
    }

    /** Runs a statement through curl, with more of curl's options. */
    String curl(String sql, String... options) throws IOException, InterruptedException {
        String url = "http://127.0.0.1:%d/?async_insert=0&password=%s&query=%s"
                .formatted(engine.httpPort(), engine.password(), URLEncoder.encode(sql, UTF_8));
        return Processes.output(Stream.concat(
                        Stream.of("curl", "-sS", "--fail-with-body", "--noproxy", "*", "-H", "Expect:", url),
                        options.length == 0 ? Stream.of("-d", "") : Stream.of(options))
                .toArray(String[]::new));
    }

    void post(Path content, String settings) throws IOException, InterruptedException {
        curl("INSERT INTO t " + settings + " FORMAT JSONEachRow", "--data-binary", "@" + content);
    }

    /** Leaves the database with nothing but an empty table {@code t} for the bets. */
    void reset() {
        reset(Bets.COLUMNS, "MergeTree " + Bets.LAYOUT);
    }

    void reset(String columns, String storage) {
        db.query("SELECT name FROM system.tables WHERE database = currentDatabase() ORDER BY engine LIKE '%View' DESC")
                .list(String.class)
                .forEach(name -> db.execute("DROP TABLE IF EXISTS " + Sql.identifier(name) + " SYNC"));
        db.execute("CREATE TABLE t (" + columns + ") ENGINE = " + storage);
        Bets.makeSafe(db, "t");
    }

    void fill() throws IOException, InterruptedException {
        reset();
        post(bets, "");
    }

    long count(String from) {
        return db.query("SELECT count() FROM " + from).one(Long.class);
    }

    @Override
    public void close() throws IOException {
        db.close();
        engine.close();
        scratch.close();
    }
}
