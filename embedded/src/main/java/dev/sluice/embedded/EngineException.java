package dev.sluice.embedded;

/** The embedded engine could not be fetched, started or reached. The message is one line, fit to show to a user. */
public final class EngineException extends RuntimeException {
    private static final long serialVersionUID = 1;

    EngineException(String message) {
        super(oneLine(message));
    }

    EngineException(String message, Throwable cause) {
        super(oneLine(message), cause);
    }

    /** Also sets the thread's interrupt flag again, so that callers further up see it. */
    static EngineException interrupted(String activity, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new EngineException("Interrupted while " + activity, cause);
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
