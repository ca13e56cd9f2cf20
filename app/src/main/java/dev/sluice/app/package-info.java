/** The command line: one class for each command. Start at {@link dev.sluice.app.Sluice}. */
@NullMarked
package dev.sluice.app;

import org.jspecify.annotations.NullMarked;
