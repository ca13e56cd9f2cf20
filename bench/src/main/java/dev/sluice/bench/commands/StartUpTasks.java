package dev.sluice.bench.commands;

import dev.sluice.app.demo.Worker;
import dev.sluice.bench.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The tasks that are nearly all start-up. */
final class StartUpTasks {
    private final Desk desk;
    private String output = "";

    StartUpTasks(Desk desk) {
        this.desk = desk;
    }

    List<Task> all() {
        return List.of(
                new Task(
                        "--help; the peer is java --help",
                        () -> {},
                        () -> output = desk.sluice("--help"),
                        () -> output = Processes.output(Processes.jdkTool("java"), "--help"),
                        () -> output.contains("Usage")),
                new Task(
                        "query",
                        () -> {},
                        () -> output = desk.sluice("query", "SELECT 6 * 7"),
                        () -> output = desk.curl("SELECT 6 * 7"),
                        () -> output.equals("42\n")),
                new Task(
                        "query, starting the embedded engine",
                        () -> {},
                        this::queryTheEmbeddedEngine,
                        null,
                        () -> output.equals("42\n")),
                new Task(
                        "load",
                        desk::reset,
                        () -> desk.sluice("load", desk.bets.toString(), "--table", "t"),
                        () -> desk.post(desk.bets, ""),
                        () -> desk.count("t") == desk.rows),
                new Task(
                        "run, until it has taken a request and stopped",
                        desk::reset,
                        this::serveOneRequest,
                        null,
                        () -> desk.count("t") == desk.rows));
    }

    private void queryTheEmbeddedEngine() throws IOException, InterruptedException {
        ProcessBuilder command = desk.command("query", "SELECT 6 * 7");
        command.environment().remove("SLUICE_URL");
        output = Processes.output(command, 0);
    }

    private void serveOneRequest() throws IOException, InterruptedException {
        Path dir = Files.createDirectories(desk.file("service"));
        try (var worker = new Worker(dir, desk.engine.url(), "pipelines: { bets: { table: t } }", Processes::sluice)) {
            worker.awaitReady();
            Processes.output(
                    "curl",
                    "-sS",
                    "--fail",
                    "--noproxy",
                    "*",
                    "--data-binary",
                    "@" + desk.bets,
                    worker.endpoint().toString());
            worker.stop();
        }
    }
}
