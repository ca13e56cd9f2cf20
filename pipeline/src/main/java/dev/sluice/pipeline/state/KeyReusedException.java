package dev.sluice.pipeline.state;

import java.io.IOException;

/** A parcel came with the key of one that had other messages, so it is no retry. Nothing of it was stored. */
public final class KeyReusedException extends IOException {
    private static final long serialVersionUID = 1;

    KeyReusedException() {
        super("this key was already used for other messages");
    }
}
