package dev.sluice.pipeline.json;

/** The bytes are not JSON. It has no stack trace, because a backlog can hold millions of these. */
public final class MalformedJsonException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedJsonException(String message) {
        super(message, null, false, false);
    }
}
