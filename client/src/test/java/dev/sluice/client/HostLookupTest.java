package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A resolver that hangs, and heeds no interrupt, as the JDK's does. */
class HostLookupTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLookupHoldsNoCarrierAndCanBeGivenUp(boolean byInterrupt) throws Exception {
        var resolving = new CompletableFuture<Thread>();
        var answer = new CompletableFuture<Void>();
        try (var transport = new Transport(new Endpoint("localhost", 9000), Duration.ofMinutes(1), () -> {
            resolving.complete(Thread.currentThread());
            answer.join();
            throw new UnknownHostException();
        })) {
            var connecting = new FutureTask<>(() ->
                    transport.fail(catchThrowableOfType(IOException.class, () -> transport.connect(null)), false));
            Thread caller = Thread.startVirtualThread(connecting);
            assertThat(resolving.get().isVirtual()).isFalse();
            if (byInterrupt) caller.interrupt();
            else transport.closeAfter(Duration.ofMillis(1));
            assertThat(connecting.get()).hasMessageContaining(byInterrupt ? "interrupted" : "did not answer within");
        } finally {
            answer.complete(null);
        }
    }
}
