package dev.sluice.pipeline.state;

import java.io.IOException;

/** The queue or its disk has no room. Nothing of the parcel was stored, and it can be offered again later. */
public final class QueueFullException extends IOException {
    private static final long serialVersionUID = 1;

    QueueFullException(String message) {
        super(message);
    }
}
