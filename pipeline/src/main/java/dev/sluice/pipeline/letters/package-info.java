/**
 * Lists, replays and drops dead letters. Start at {@link dev.sluice.pipeline.letters.Letters}.
 *
 * <p>A replay is an ordinary pipeline whose source is a fixed set of letters. Its checkpoints are in ClickHouse, so any
 * machine can go on with it. docs/dead-letters.md says why it stores each message once.
 */
@NullMarked
package dev.sluice.pipeline.letters;

import org.jspecify.annotations.NullMarked;
