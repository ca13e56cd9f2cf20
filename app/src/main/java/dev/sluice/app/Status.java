package dev.sluice.app;

/** Exit statuses. */
final class Status {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int DEAD_LETTERS = 3;

    private Status() {}
}
