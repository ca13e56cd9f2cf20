package dev.sluice.pipeline.state;

import java.time.Duration;

/**
 * What a sender calls a parcel, so that its retry is recognised.
 *
 * @param scope within which the key must be unique
 * @param kept how long it is remembered
 */
public record RequestKey(String scope, String key, Duration kept) {}
