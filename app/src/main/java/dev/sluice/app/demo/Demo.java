package dev.sluice.app.demo;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.DeadLetters;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Runs the demo in a temporary folder, and tells its story as it goes. */
final class Demo {
    private static final int BETS_PER_REQUEST = 2000;
    private static final Duration REQUEST_INTERVAL = Duration.ofMillis(20);

    private final PrintStream out;

    Demo(PrintStream out) {
        this.out = out;
    }

    /** Says whether the counts add up. */
    boolean run(Duration sending) throws IOException, InterruptedException {
        say("Starting an embedded ClickHouse, with a table of bets and a daily rollup.");
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                ClickHouse db = ClickHouse.connect(engine.url())) {
            Bets.createTables(db);
            var bets = new Bets(Duration.ofMillis(250));
            Audit audit = Audit.readBack(db, bets, stream(bets, scratch.dir(), engine.url(), sending));

            say("\nThe first dead letters:");
            DeadLetters.newest(db, 1000, 100).stream()
                    .limit(4)
                    .forEach(letter -> say("  " + letter.position() + ": " + letter.reason()));
            say("\nRead back from ClickHouse:\n" + audit.table());
            boolean right = audit.tableAddsUp() && audit.rollupAddsUp();
            say(
                    right
                            ? "Every accepted message is in the table once, or in the dead letters."
                            : "The counts do not add up.");
            return right;
        }
    }

    /** Returns how many messages were accepted. */
    private long stream(Bets bets, Path dir, String url, Duration sending) throws IOException, InterruptedException {
        try (var worker = new Worker(dir, url, BatchLimits.DEFAULT.maxWait())) {
            worker.awaitReady();
            say("The worker's status page is at " + worker.statusPage() + " while the demo runs.");
            say("Posting bets, and a few bad messages, to " + worker.endpoint() + " for " + sending.toSeconds()
                    + " s.");
            try (Sender sender = Sender.start(worker.endpoint(), bets, BETS_PER_REQUEST, REQUEST_INTERVAL)) {
                Thread.sleep(sending.dividedBy(2));
                say(String.format(
                        Locale.ROOT,
                        "Killing the worker (process %d) with SIGKILL, after %,d accepted messages.",
                        worker.pid(),
                        sender.accepted()));
                worker.killAndRestart();
                worker.awaitReady();
                say("A new worker has taken over the state folder.");
                Thread.sleep(sending.dividedBy(2));
                sender.finish();
                worker.stop();
                return sender.accepted();
            }
        }
    }

    private void say(String line) {
        out.println(line);
        out.flush();
    }
}
