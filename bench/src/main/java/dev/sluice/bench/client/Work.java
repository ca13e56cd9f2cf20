package dev.sluice.bench.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.app.demo.Bets;
import dev.sluice.client.ClickHouse;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One part of the benchmark.
 *
 * @param cpuTarget how many times less CPU than client-v2 it must take; it must also take less than every peer
 * @param allocationTarget the same for allocation, or 0 for none
 * @param setUp makes the data, in an empty database
 */
record Work(String name, String title, double cpuTarget, double allocationTarget, Function<ClickHouse, Trial> setUp) {
    /** One run by one contender, which throws if the result is wrong. */
    interface Trial {
        Cost run(Contender contender, boolean thorough) throws Exception;
    }

    private interface Reading {
        void read(Contender contender, Digest digest) throws Exception;
    }

    private interface Summing {
        long sum(Contender contender) throws Exception;
    }

    private static final int WIDE_COLUMNS = 100;

    static final List<Work> ALL = List.of(
            new Work("insert", "Insert 1M objects", 4, 10, db -> inserting(db, 1_000_000, 1)),
            new Work("read", "Read 1M rows into records", 3.5, 0, db -> readingBets(db, 1_000_000, 1)),
            new Work("sum", "Sum 10M Int64", 10, 0, Work::summingAColumn),
            new Work("select-1", "1,000 times SELECT 1", 6, 0, _ -> summing(1000, Work::selectOne)),
            new Work("strings", "Read 300k log lines of 3 strings", 1, 0, Work::readingLines),
            new Work("wide", "Read 50k rows of 100 Int64, row by row", 1, 0, Work::summingWideRows),
            new Work("small-reads", "500 times, read 10 records", 1, 0, db -> readingBets(db, 10, 500)),
            new Work("small-inserts", "200 times, insert 10 objects", 1, 0, db -> inserting(db, 10, 200)));

    private static Trial inserting(ClickHouse db, int rows, int times) {
        // In memory, so that the wall time is not all the server's sorting.
        List<Bet> bets = createBets(db, rows, "Memory");
        long expected = digest(Stream.generate(() -> bets).limit(times).flatMap(List::stream), true);
        return (contender, _) -> {
            db.execute("TRUNCATE TABLE bets");
            Contender.Task insert = contender.inserting("bets", bets);
            Cost cost = Cost.of(() -> {
                for (int i = 0; i < times; i++) insert.run();
            });
            try (Stream<Bet> stored = db.query("SELECT * FROM bets").stream(Bet.class)) {
                check(contender, digest(stored, true), expected);
            }
            return cost;
        };
    }

    private static Trial readingBets(ClickHouse db, int rows, int times) {
        List<Bet> bets = createBets(db, rows, "MergeTree " + Bets.LAYOUT);
        db.insert("bets", bets);
        return reading(bets, times, (contender, digest) -> contender.readBets("SELECT * FROM bets", digest));
    }

    private static List<Bet> createBets(ClickHouse db, int rows, String engine) {
        db.execute("CREATE TABLE bets (" + Bets.COLUMNS + ") ENGINE = " + engine);
        return Bet.generate(rows);
    }

    private static Trial readingLines(ClickHouse db) {
        db.execute("""
                CREATE TABLE lines ENGINE = Memory AS
                WITH ['request', 'failed', 'timeout', 'user', 'payment', 'retrying', 'upstream', 'in', 'for', 'the'] AS words
                SELECT concat('node-', number % 200) AS host, hex(sipHash128(number)) AS trace,
                    concat(arrayStringConcat(arrayMap(i -> words[1 + cityHash64(number, i) % 10], range(10 + number % 50)), ' '),
                        if(number % 10 = 0, ' São Paulo', '')) AS message
                FROM numbers(300000)""");
        String sql = "SELECT * FROM lines";
        return reading(db.query(sql).list(LogLine.class), 1, (contender, digest) -> contender.readLines(sql, digest));
    }

    private static Trial reading(List<? extends Digest.Part> rows, int times, Reading reading) {
        long thoroughly = digest(rows.stream(), true);
        long atAGlance = digest(rows.stream(), false);
        return (contender, thorough) -> Cost.of(() -> {
            for (int i = 0; i < times; i++) {
                var digest = new Digest(thorough);
                reading.read(contender, digest);
                check(contender, digest.value(), thorough ? thoroughly : atAGlance);
            }
        });
    }

    private static Trial summingAColumn(ClickHouse db) {
        long rows = 10_000_000;
        String sql = "SELECT toInt64(number) FROM numbers(" + rows + ")";
        return summing(
                db.query("SELECT sum(*) FROM (" + sql + ")").one(Long.class), contender -> contender.sumColumn(sql));
    }

    private static Trial summingWideRows(ClickHouse db) {
        String columns = IntStream.range(0, WIDE_COLUMNS)
                .mapToObj(i -> "toInt64(cityHash64(number, " + i + ") % 1000000) AS c" + i)
                .collect(joining(", "));
        db.execute("CREATE TABLE wide ENGINE = Memory AS SELECT " + columns + " FROM numbers(50000)");
        long expected = db.query("SELECT sum(arraySum(array(*))) FROM wide").one(Long.class);
        return summing(expected, contender -> contender.sumRows("SELECT * FROM wide", WIDE_COLUMNS));
    }

    private static long selectOne(Contender contender) throws Exception {
        long sum = 0;
        for (int i = 0; i < 1000; i++) sum += contender.one("SELECT 1");
        return sum;
    }

    private static Trial summing(long expected, Summing summing) {
        return (contender, _) -> Cost.of(() -> check(contender, summing.sum(contender), expected));
    }

    private static long digest(Stream<? extends Digest.Part> rows, boolean thorough) {
        var digest = new Digest(thorough);
        rows.forEach(digest);
        return digest.value();
    }

    private static void check(Contender contender, long actual, long expected) {
        if (actual != expected)
            throw new IllegalStateException(contender.name() + " has the checksum " + actual + ", not " + expected);
    }
}
