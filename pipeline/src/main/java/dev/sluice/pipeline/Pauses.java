package dev.sluice.pipeline;

import dev.sluice.client.ConnectionException;
import java.io.IOException;

/** How a pipeline waits out a failure, and when it stops waiting. */
interface Pauses {
    /** The waits of one piece of work. */
    interface Backoff {
        /**
         * Returns when it is time to try again.
         *
         * @throws GaveUpException if there will be no further try
         */
        void await(Exception failure) throws InterruptedException;

        /** Notes that the work is done. */
        default void end() {}
    }

    Backoff start();

    interface Step<T> {
        T run() throws IOException, InterruptedException;
    }

    /** Repeats a step for as long as its source, or the way to ClickHouse, fails. */
    default <T> T retry(Step<T> step) throws InterruptedException {
        Backoff backoff = start();
        while (true) {
            try {
                T result = step.run();
                backoff.end();
                return result;
            } catch (IOException | ConnectionException e) {
                backoff.await(e);
            }
        }
    }
}
