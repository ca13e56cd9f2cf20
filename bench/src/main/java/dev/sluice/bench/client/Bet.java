package dev.sluice.bench.client;

import dev.sluice.app.demo.Bets;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A row of {@link Bets#COLUMNS}. */
record Bet(
        long betId,
        long playerId,
        String game,
        String status,
        BigDecimal amount,
        String currency,
        String note,
        Instant createdAt)
        implements Digest.Part {

    /** The same bets at every call. */
    static List<Bet> generate(int count) {
        var random = new SplittableRandom(1);
        Instant start = Instant.parse("2026-12-10T00:00:00Z");
        return IntStream.range(0, count)
                .mapToObj(i -> new Bet(
                        Bets.FIRST_ID + i,
                        random.nextInt(1_000_000),
                        any(
                                random,
                                "blackjack",
                                "roulette",
                                "slots",
                                "poker",
                                "baccarat",
                                "football",
                                "tennis",
                                "bingo"),
                        any(random, "lost", "won", "open", "void"),
                        BigDecimal.valueOf(random.nextInt(100, 100_000), 2),
                        any(random, "USD", "EUR", "GBP", "BRL", "CAD"),
                        any(random, "mobile single", "desktop single", "mobile combo", "kiosk system") + " ref "
                                + HexFormat.of().toHexDigits(random.nextLong()),
                        start.plusMillis(i)))
                .toList();
    }

    private static String any(SplittableRandom random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public long glance() {
        return betId + playerId + game.length() + note.length() + amount.signum() + createdAt.toEpochMilli();
    }
}
