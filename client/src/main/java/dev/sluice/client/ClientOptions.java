package dev.sluice.client;

import dev.sluice.client.wire.FrameCodec;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@link ClientBuilder} was told, checked and fixed. */
record ClientOptions(
        List<Endpoint> endpoints,
        Failover failover,
        @Nullable Tls tls,
        String user,
        Supplier<Login> login,
        String database,
        @Nullable FrameCodec compression,
        Duration connectTimeout,
        Duration socketTimeout,
        Retries retries,
        PoolLimits pool) {

    record PoolLimits(int min, int max, Duration acquireTimeout, Duration idleTimeout, Duration maxLifetime) {}

    @Override
    public String toString() {
        return user + "@" + endpoints + "/" + database;
    }
}
