package dev.sluice.tables;

import dev.sluice.client.ServerException;
import java.util.Optional;
import java.util.function.Supplier;

/** Questions that a user may lack the grant for. */
public final class Grants {
    private static final int ACCESS_DENIED = 497;

    private Grants() {}

    /** The answer, or empty if the server denies it. */
    public static <T> Optional<T> ifAllowed(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (ServerException e) {
            if (e.code() != ACCESS_DENIED) throw e;
            return Optional.empty();
        }
    }
}
