/** The configuration file. Every mistake in it is an {@link java.lang.IllegalArgumentException} that names its key. */
@NullMarked
package dev.sluice.app.config;

import org.jspecify.annotations.NullMarked;
