package dev.sluice.bench.client;

import dev.sluice.app.demo.Bets;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/** A row of {@link Bets#COLUMNS}. */
public record Bet(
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
    public static List<Bet> generate(int count) {
        return Stream.generate(new Bets(Duration.ofMillis(1))::next)
                .limit(count)
                .map(bet -> new Bet(
                        bet.id(),
                        bet.player(),
                        bet.game(),
                        bet.status(),
                        bet.amount(),
                        bet.currency(),
                        bet.note(),
                        bet.createdAt().toInstant(ZoneOffset.UTC)))
                .toList();
    }

    @Override
    public long glance() {
        return betId + playerId + game.length() + note.length() + amount.signum() + createdAt.toEpochMilli();
    }
}
