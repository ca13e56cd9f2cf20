package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.cli.LocalState;
import dev.sluice.app.cli.Logs;
import dev.sluice.app.config.Config;
import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.client.ClickHouse;
import dev.sluice.gateway.Gateway;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.state.FileLoad;
import dev.sluice.pipeline.state.StateFolder;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * Goes through a load and a service as far as it can without a server. The launcher runs it once for each build, so that the JVM can keep
 * the loaded classes and their profiles in a cache, and start faster.
 */
final class Rehearsal {
    /** Few, and repeated: whatever runs often here is compiled at every start, and that should not be the generator. */
    private static final int BETS = 100;

    private static final int REPEATS = 1000;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Logs.warningsOnly();
        Sluice.commandLine().parseArgs("load", "bets.jsonl", "--table", "bets");
        Sluice.commandLine().getUsageMessage();
        load();
        serve();
    }

    private static void load() throws IOException {
        Table table = Bets.table();
        try (var scratch = Scratch.create();
                StateFolder state = StateFolder.open(scratch.dir());
                ClickHouse neverOpened = ClickHouse.connect("clickhouse://localhost");
                FileLoad load = state.load(writeBets(scratch.dir()), table, false)) {
            Pipeline.builder(neverOpened, "bets").build().dryRun(table);
            var rows = new Rows(table);
            Decoding.Decoder decoder = Decoding.json(Map.of(), false).into(rows);
            for (Message message = load.next(Duration.ZERO); message != null; message = load.next(Duration.ZERO))
                decoder.decode(message);
        }
    }

    private static void serve() throws IOException {
        try (var scratch = Scratch.create();
                var local = LocalState.open(scratch.dir(), Config.DEFAULT_QUEUE_BYTES)) {
            Path file = Files.writeString(
                    scratch.dir().resolve("sluice.yaml"),
                    "{ gateway: { listen: '127.0.0.1:0' }, pipelines: { bets: { table: bets } } }");
            try (Gateway gateway = Gateway.start(
                    Config.read(file, Map.of()).gateway().options(), local.queue(), Set.of("bets"), null)) {

                try (var socket = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
                    socket.getOutputStream()
                            .write("POST /pipelines/bets HTTP/1.0\r\nContent-Length: 2\r\n\r\n{}".getBytes(UTF_8));
                    socket.getInputStream().readAllBytes();
                }
            }
        }
    }

    private static Path writeBets(Path dir) throws IOException {
        var bets = new Bets(Duration.ofMillis(1));
        var text = new StringBuilder();
        while (bets.count() < BETS) bets.appendTo(text);
        return Files.writeString(dir.resolve("bets.jsonl"), text.toString().repeat(REPEATS));
    }
}
