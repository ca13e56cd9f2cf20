package dev.sluice.app.cli;

/** Exit statuses. */
public final class Status {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;
    public static final int DEAD_LETTERS = 3;

    private Status() {}
}
