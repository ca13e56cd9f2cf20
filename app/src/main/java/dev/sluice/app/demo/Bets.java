package dev.sluice.app.demo;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Generated bets, and the tables that take them. */
public final class Bets {
    public static final long FIRST_ID = 1_000_000_000;

    public static final String COLUMNS = """
            bet_id UInt64, player_id UInt32, game LowCardinality(String), status LowCardinality(String),
            amount Decimal(18, 2), currency LowCardinality(String), note String, created_at DateTime64(3)""";

    public static final String LAYOUT = "PARTITION BY toYYYYMM(created_at) ORDER BY (player_id, created_at)";

    private static final List<String> GAMES =
            List.of("blackjack", "roulette", "slots", "poker", "baccarat", "football", "tennis", "bingo");
    private static final List<String> STATUSES = List.of("lost", "won", "open", "void");
    private static final List<String> CURRENCIES = List.of("USD", "EUR", "GBP", "BRL", "CAD");
    private static final List<String> NOTES =
            List.of("mobile single", "desktop single", "mobile combo", "kiosk system");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    private static final LocalDateTime START = LocalDateTime.of(2026, 12, 10, 0, 0);

    /** The values of a row. */
    public record Bet(
            long id,
            int player,
            String game,
            String status,
            BigDecimal amount,
            String currency,
            String note,
            LocalDateTime createdAt) {
        /** The values between commas, as CSV and Values have them. */
        public String as(String start, String quote, String end) {
            String texts = String.join(quote + "," + quote, currency, note, TIME.format(createdAt));
            return start + id + "," + player + "," + quote + game + quote + "," + quote + status + quote + "," + amount
                    + "," + quote + texts + quote + end;
        }
    }

    private final SplittableRandom random = new SplittableRandom(1);
    private final Duration spacing;
    private long count;
    private long cents;

    /** Bets that are placed {@code spacing} apart. */
    public Bets(Duration spacing) {
        this.spacing = spacing;
    }

    /** Creates {@code bets} and its daily rollup {@code daily_turnover}, safe to retry. */
    public static void createTables(Queries db) {
        createTables(db, LAYOUT);
    }

    /** The same, with other keys for {@code bets}. */
    public static void createTables(Queries db, String layout) {
        db.execute("CREATE TABLE bets (" + COLUMNS + ") ENGINE = MergeTree " + layout);
        db.execute("""
                CREATE TABLE daily_turnover (day Date, game LowCardinality(String), bets UInt64, turnover Decimal(38, 2))
                ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, game)""");
        db.execute("""
                CREATE MATERIALIZED VIEW daily_turnover_view TO daily_turnover AS
                SELECT toDate(created_at) AS day, game, count() AS bets, sum(amount) AS turnover FROM bets GROUP BY day, game""");
        makeSafe(db, "bets");
    }

    /** Makes these tables safe to retry or, if none is named, all. */
    public static void makeSafe(Queries db, String... tables) {
        var doctor = new Doctor(db);
        doctor.examine(Stream.of(tables).map(TableName::parse).toList()).forEach(doctor::fix);
    }

    /** A description of their columns, for decoding without a server. */
    public static Table table() {
        List<TableColumn> columns = Stream.of(COLUMNS.split(",\\s(?=[a-z])", -1))
                .map(column -> column.split(" ", 2))
                .map(parts -> new TableColumn(parts[0], parts[1], "", "", false))
                .toList();
        return Table.ofColumns("bets", columns);
    }

    public Bet next() {
        int amount = random.nextInt(100, 100_000);
        var bet = new Bet(
                FIRST_ID + count,
                random.nextInt(1_000_000),
                any(GAMES),
                any(STATUSES),
                BigDecimal.valueOf(amount, 2),
                any(CURRENCIES),
                any(NOTES) + " ref " + HexFormat.of().toHexDigits(random.nextLong()),
                START.plus(spacing.multipliedBy(count)));
        count++;
        cents += amount;
        return bet;
    }

    /** Appends the next bet, as a line of JSON. */
    public void appendTo(StringBuilder out) {
        Bet bet = next();
        out.append("{\"bet_id\":").append(bet.id);
        out.append(",\"player_id\":").append(bet.player);
        out.append(",\"game\":\"").append(bet.game);
        out.append("\",\"status\":\"").append(bet.status);
        out.append("\",\"amount\":").append(bet.amount);
        out.append(",\"currency\":\"").append(bet.currency);
        out.append("\",\"note\":\"").append(bet.note);
        out.append("\",\"created_at\":\"").append(TIME.format(bet.createdAt)).append("\"}\n");
    }

    /** How many bets have been generated. Their ids count up from {@link #FIRST_ID}. */
    public long count() {
        return count;
    }

    /** The sum of their amounts. */
    public BigDecimal turnover() {
        return BigDecimal.valueOf(cents, 2);
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
