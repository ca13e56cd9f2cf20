package dev.sluice.bench;

import dev.sluice.app.demo.Audit;
import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.app.demo.Sender;
import dev.sluice.app.demo.Worker;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Streams bets through a real worker into a real ClickHouse while breaking both, then audits the table. Most faults strike
 * while an insert is under way, since those in between prove little.
 */
final class Chaos {
    private static final int WINDOW = 40;
    private static final Duration BATCH_WAIT = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String INSERT = "INSERT INTO `default`.`bets`";

    // Outside the months that an unverified batch touched, the rollup must equal its source.
    private static final String WRONG_MONTHS = """
            SELECT count() FROM (
                SELECT month FROM (
                    SELECT toYYYYMM(created_at) AS month, amount AS difference FROM bets
                    UNION ALL SELECT toYYYYMM(day), -turnover FROM daily_turnover)
                GROUP BY month HAVING sum(difference) != 0 AND month NOT IN {unverified:Array(UInt32)})""";

    private static final String UNVERIFIED_MONTHS =
            "SELECT DISTINCT toYYYYMM(created_at) FROM bets WHERE _sluice_batch IN (SELECT marker FROM sluice_unverified_views)";

    private enum Fault {
        KILL_SLUICE,
        KILL_CLICKHOUSE,
        CUT_CONNECTION,
        OVERFLOW_WINDOW
    }

    record Outcome(Audit audit, long wrongMonths) {
        boolean passed() {
            return audit.tableAddsUp() && wrongMonths == 0;
        }
    }

    private final long seed;
    private final int faults;
    private final PrintStream out;
    private final Random random;

    Chaos(long seed, int faults, PrintStream out) {
        this.seed = seed;
        this.faults = faults;
        this.out = out;
        random = new Random(seed);
    }

    Outcome run() throws IOException, InterruptedException {
        out.println(faults + " faults, with seed " + seed);
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                FaultProxy proxy = FaultProxy.to(engine.port());
                ClickHouse db = ClickHouse.connect(engine.url())) {
            Bets.createTables(db);
            for (String table : List.of("bets", "daily_turnover"))
                db.execute("ALTER TABLE " + table + " MODIFY SETTING non_replicated_deduplication_window = " + WINDOW);
            // A request spans several months, so that a kill can fall between the parts of one insert.
            var bets = new Bets(Duration.ofMinutes(2));
            String url = engine.url().replace(":" + engine.port(), ":" + proxy.port());
            try (var worker = new Worker(scratch.dir(), url, BATCH_WAIT);
                    Sender sender = Sender.start(worker.endpoint(), bets, 200, Duration.ofMillis(20))) {
                List<Fault> kinds = List.of(Fault.values());
                Map<Fault, Integer> counts = new TreeMap<>();
                for (int i = 0; i < faults; i++) {
                    Fault fault = kinds.get(i < kinds.size() ? i : random.nextInt(kinds.size()));
                    inject(fault, worker, engine, proxy, db);
                    counts.merge(fault, 1, Integer::sum);
                }
                out.println(counts);
                sender.finish();
                worker.awaitReady();
                await(
                        "the queue to drain",
                        () -> Audit.readBack(db, bets, sender.accepted()).lost() <= 0,
                        false);
                worker.stop();
                return audit(db, bets, sender.accepted());
            }
        }
    }

    private void inject(Fault fault, Worker worker, Engine engine, FaultProxy proxy, ClickHouse db)
            throws IOException, InterruptedException {
        switch (fault) {
            case CUT_CONNECTION -> strike(proxy, FaultProxy.Fault.CUT);
            case KILL_SLUICE -> {
                strike(proxy, FaultProxy.Fault.STALL);
                worker.killAndRestart();
            }
            case KILL_CLICKHOUSE -> {
                strike(proxy, FaultProxy.Fault.STALL);
                proxy.resume();
                LockSupport.parkNanos(random.nextInt(8_000_000));
                engine.kill();
                engine.restart();
            }
            case OVERFLOW_WINDOW -> {
                strike(proxy, FaultProxy.Fault.STALL);
                overflowWindows(db);
                if (random.nextBoolean()) worker.killAndRestart();
                else proxy.cutAll();
            }
        }
        proxy.resume();
    }

    /** Waits for an insert, and breaks it: somewhere in its rows, or in the reply that follows them. */
    private void strike(FaultProxy proxy, FaultProxy.Fault fault) throws InterruptedException {
        // The statement takes about 1,100 bytes and its rows at least 5,000; the reply's header takes about 450.
        if (random.nextBoolean()) proxy.injectAfter(INSERT, fault, Direction.TO_SERVER, random.nextInt(5000));
        else proxy.injectAfter(INSERT, fault, Direction.TO_CLIENT, random.nextInt(300, 1500));
        await("an insert", proxy::fired, true);
    }

    /** Other writers push every token out of both windows. Their rows have the id 0, and no amount. */
    private static void overflowWindows(ClickHouse db) {
        db.query(
                        "INSERT INTO bets (bet_id, created_at) SELECT 0, addMonths(toDateTime('1990-01-15'), number) FROM numbers({parts:UInt32})")
                .param("parts", WINDOW + 1)
                .setting("insert_deduplication_token", UUID.randomUUID())
                .execute();
    }

    private Outcome audit(ClickHouse db, Bets bets, long accepted) {
        Audit audit = Audit.readBack(db, bets, accepted);
        boolean anyUnverified = db.query("EXISTS TABLE sluice_unverified_views").one(Boolean.class);
        List<Long> unverified = anyUnverified ? db.query(UNVERIFIED_MONTHS).list(Long.class) : List.of();
        long wrongMonths =
                db.query(WRONG_MONTHS).param("unverified", unverified).one(Long.class);
        long months = db.query("SELECT uniqExact(toYYYYMM(created_at)) FROM bets WHERE bet_id > 0")
                .one(Long.class);
        out.println(audit.table());
        out.printf(
                "%d unsure. Of %d months, the rollup is reported unverified in %d, and is wrong in %d of the others.%n",
                audit.stored().unsure(), months, unverified.size(), wrongMonths);
        return new Outcome(audit, wrongMonths);
    }

    private static void await(String what, BooleanSupplier condition, boolean required) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                if (required) throw new IllegalStateException("waited in vain for " + what);
                return;
            }
            Thread.sleep(required ? 1 : 200);
        }
    }
}
