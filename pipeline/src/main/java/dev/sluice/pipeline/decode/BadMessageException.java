package dev.sluice.pipeline.decode;

import org.jspecify.annotations.Nullable;

/** A message cannot be stored exactly. It has no stack trace, because a backlog can hold millions of these. */
public final class BadMessageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadMessageException(String reason) {
        this(reason, null);
    }

    BadMessageException(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }
}
