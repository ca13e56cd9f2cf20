package dev.sluice.gateway.delivery;

import dev.sluice.client.sql.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at tables' definitions. All who ask while one look is under way share the next, as in a group commit. */
final class Looks {
    private static final long INTERVAL_NANOS = Duration.ofMillis(4).toNanos();

    private final Function<TableName, Optional<String>> definitions;
    private final Map<TableName, CompletableFuture<Optional<String>>> wanted = new HashMap<>();
    private final Set<TableName> watched = new HashSet<>();

    Looks(Function<TableName, Optional<String>> definitions) {
        this.definitions = definitions;
    }

    /** What a look that begins after this call finds. */
    synchronized CompletableFuture<Optional<String>> next(TableName table) {
        if (watched.add(table)) Thread.ofVirtual().name("sluice-look").start(() -> watch(table));
        return wanted.computeIfAbsent(table, unused -> new CompletableFuture<>());
    }

    private void watch(TableName table) {
        for (var look = take(table); look != null; look = take(table)) {
            long began = System.nanoTime();
            try {
                look.complete(definitions.apply(table));
            } catch (RuntimeException e) {
                look.completeExceptionally(e);
            }
            LockSupport.parkNanos(began + INTERVAL_NANOS - System.nanoTime());
        }
    }

    private synchronized @Nullable CompletableFuture<Optional<String>> take(TableName table) {
        var look = wanted.remove(table);
        if (look == null) watched.remove(table);
        return look;
    }
}
