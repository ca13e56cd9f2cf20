package dev.sluice.pipeline.state;

import java.time.Duration;

/**
 * What a sender calls a parcel, so that its retry is recognised.
 *
 * @param scope within which the key must be unique
 * @param kept how long it is remembered
 * @param owner the parcel's destination, as a place, a space and an identity; empty if that is not known. The key of a
 *     delivered parcel is free again once another identity has taken the place.
 */
public record RequestKey(String scope, String key, Duration kept, String owner) {
    /** A key that counts whatever becomes of the destination. */
    public RequestKey(String scope, String key, Duration kept) {
        this(scope, key, kept, "");
    }

    boolean succeeds(String earlierOwner) {
        String place = earlierOwner.substring(0, earlierOwner.lastIndexOf(' ') + 1);
        return !place.isEmpty() && owner.startsWith(place) && !owner.equals(earlierOwner);
    }
}
