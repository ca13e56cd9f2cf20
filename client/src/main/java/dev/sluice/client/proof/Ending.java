package dev.sluice.client.proof;

import java.util.Set;

/** How an insert of rows ended, where that is known. */
public sealed interface Ending {
    /** The server took the rows and reported success. */
    record Finished() implements Ending {}

    /** No rows reached the server. */
    record Unsent() implements Ending {}

    /** The server reported an error. Some rows may be stored all the same. */
    record Failed(int code, String message) implements Ending {
        /** The code of a failed CHECK. */
        public static final int VIOLATED_CONSTRAINT = 469;

        /** What an expression or a constraint throws for one row's values: parse errors, overflows, throwIf and the like. */
        private static final Set<Integer> CAUSED_BY_A_ROW = Set.of(
                6,
                25,
                26,
                27,
                36,
                38,
                41,
                69,
                70,
                72,
                117,
                128,
                131,
                153,
                190,
                321,
                349,
                376,
                395,
                407,
                441,
                467,
                VIOLATED_CONSTRAINT,
                675,
                676,
                691);

        /** A broken or slow connection, a cancellation, and the limits on time, memory, parts and queries. */
        private static final Set<Integer> INTERRUPTIONS =
                Set.of(3, 32, 33, 159, 202, 209, 210, 236, 241, 252, 394, 735);

        /** Whether the values of one row can cause this error. */
        public boolean mayBeOneRowsFault() {
            return CAUSED_BY_A_ROW.contains(code);
        }

        /** Whether a query failed for a reason of the server's own. Data that ends too soon has the codes of a lost connection. */
        public boolean mayPass() {
            return INTERRUPTIONS.contains(code) && code != 32 && code != 33;
        }

        /** Views run after the table is written. */
        public boolean mayComeFromAView() {
            return message.contains("while pushing to view");
        }

        /** A shard fails on its own, while the others may store their rows. */
        public boolean mayComeFromAShard() {
            return message.contains("Received from") || message.contains("Insertion status:");
        }

        /**
         * A failing disk can leave the token logged and the part not stored, after which a resend is dropped and the rows are
         * lost. Such failures have many codes, so any code that is not known to be something else counts as one.
         */
        public boolean mayBeStorageError() {
            return !CAUSED_BY_A_ROW.contains(code) && !INTERRUPTIONS.contains(code);
        }
    }
}
