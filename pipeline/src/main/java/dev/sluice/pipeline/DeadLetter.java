package dev.sluice.pipeline;

import java.time.Instant;

/**
 * A message that was set aside.
 *
 * @param position where a person would find it in its source
 * @param unsure whether it may be in the table too
 */
public record DeadLetter(Instant at, String pipeline, String position, boolean unsure, String reason, String message) {}
