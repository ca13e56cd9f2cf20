package dev.sluice.pipeline;

/** The end of a worker's process: nothing catches it, and only what was saved survives. */
final class Crash extends Error {
    private static final long serialVersionUID = 1;

    Crash() {
        super("crash", null, true, false);
    }
}
