/** The configuration file. Every mistake in it is an {@link java.lang.IllegalArgumentException} that names its line and its key. */
@NullMarked
package dev.sluice.app.config;

import org.jspecify.annotations.NullMarked;
