package dev.sluice.client.wire;

import java.io.IOException;

/** The peer sent bytes that the protocol does not allow. */
public final class MalformedDataException extends IOException {
    private static final long serialVersionUID = 1;

    public MalformedDataException(String message) {
        super(message);
    }

    public MalformedDataException(String message, Throwable cause) {
        super(message, cause);
    }
}
