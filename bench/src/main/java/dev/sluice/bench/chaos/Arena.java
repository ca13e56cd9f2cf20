package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Audit;
import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** A real ClickHouse with bets, a rollup and small windows; the faults that it can suffer; and the audit at the end. */
final class Arena implements AutoCloseable {
    private static final int WINDOW = 90;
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

    /** Injects one fault. */
    interface Injector<F> {
        void inject(F fault) throws IOException, InterruptedException;
    }

    final Random random;
    /** They are minutes apart, so that there are many months to audit. */
    final Bets bets = new Bets(Duration.ofMinutes(5));

    private final Scratch scratch = Scratch.create();
    private final Engine engine = Engine.start(scratch.dir().resolve("engine"));
    private final ClickHouse db = ClickHouse.connect(engine.url());

    Arena(long seed) throws IOException {
        System.out.println("The seed is " + seed);
        random = new Random(seed);
        // Each insert makes several parts, so that a kill can fall between them.
        Bets.createTables(db, "PARTITION BY (toYYYYMM(created_at), player_id % 3) ORDER BY (player_id, created_at)");
        for (String table : List.of("bets", "daily_turnover"))
            db.execute("ALTER TABLE " + table + " MODIFY SETTING non_replicated_deduplication_window = " + WINDOW);
    }

    Path folder(String name) throws IOException {
        return Files.createDirectories(scratch.dir().resolve(name));
    }

    Engine engine() {
        return engine;
    }

    FaultProxy proxy() {
        return FaultProxy.to(engine.port());
    }

    String url(FaultProxy proxy) {
        return engine.url().replace(":" + engine.port(), ":" + proxy.port());
    }

    /** Each kind once, and then any. */
    <F extends Enum<F>> void inject(int faults, Class<F> type, Injector<F> injector)
            throws IOException, InterruptedException {
        F[] kinds = type.getEnumConstants();
        Map<F, Integer> counts = new EnumMap<>(type);
        for (int i = 0; i < faults; i++) {
            F fault = kinds[i < kinds.length ? i : random.nextInt(kinds.length)];
            injector.inject(fault);
            counts.merge(fault, 1, Integer::sum);
        }
        System.out.println(faults + " faults: " + counts);
    }

    /** Waits for an insert, and breaks it: somewhere in its rows, or in the reply that follows them. */
    void strike(FaultProxy proxy, FaultProxy.Fault fault) throws InterruptedException {
        // The statement takes about 1,100 bytes and its rows some thousands; the reply's header takes about 450.
        if (random.nextBoolean()) strike(proxy, INSERT, fault, FaultProxy.Direction.TO_SERVER, random.nextInt(5000));
        else strike(proxy, INSERT, fault, FaultProxy.Direction.TO_CLIENT, random.nextInt(300, 1500));
    }

    /** It aims again now and then, since the connection that it chose may have closed before the chosen byte. */
    static void strike(FaultProxy proxy, String text, FaultProxy.Fault fault, FaultProxy.Direction direction, int bytes)
            throws InterruptedException {
        Patience.await("a request with " + text, () -> {
            proxy.injectAfter(text, fault, direction, bytes);
            for (int millis = 0; millis < 3000 && !proxy.fired(); millis++) LockSupport.parkNanos(1_000_000);
            return proxy.fired();
        });
    }

    /** Sends SIGKILL while the server works on an insert, and starts it again. */
    void killClickHouse(FaultProxy proxy) throws InterruptedException {
        strike(proxy, FaultProxy.Fault.STALL);
        proxy.resume();
        LockSupport.parkNanos(random.nextInt(8_000_000));
        engine.kill();
        engine.restart();
    }

    /** Other writers push every token out of both windows. Their rows have the id 0, and no amount. */
    void overflowWindows() {
        db.query(
                        "INSERT INTO bets (bet_id, created_at) SELECT 0, addMonths(toDateTime('1990-01-15'), number) FROM numbers({parts:UInt32})")
                .param("parts", WINDOW + 1)
                .setting("insert_deduplication_token", UUID.randomUUID())
                .execute();
    }

    /** If some never come, the audit counts them as lost. */
    void awaitAll(long accepted) throws InterruptedException {
        Patience.reaches(() -> Audit.readBack(db, bets, accepted).lost() <= 0, Duration.ofMillis(200));
    }

    Outcome audit(long accepted) {
        Audit audit = Audit.readBack(db, bets, accepted);
        boolean anyUnverified = db.query("EXISTS TABLE sluice_unverified_views").one(Boolean.class);
        List<Long> unverified = anyUnverified ? db.query(UNVERIFIED_MONTHS).list(Long.class) : List.of();
        long wrongMonths =
                db.query(WRONG_MONTHS).param("unverified", unverified).one(Long.class);
        long months = db.query("SELECT uniqExact(toYYYYMM(created_at)) FROM bets WHERE bet_id > 0")
                .one(Long.class);
        System.out.println(audit.table());
        System.out.printf(
                "%d unsure. Of %d months, the rollup is reported unverified in %d, and is wrong in %d of the others.%n",
                audit.stored().unsure(), months, unverified.size(), wrongMonths);
        return new Outcome(audit, wrongMonths);
    }

    @Override
    public void close() throws IOException {
        db.close();
        engine.close();
        scratch.close();
    }
}
