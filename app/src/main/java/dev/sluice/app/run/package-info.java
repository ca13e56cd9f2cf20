/** The service: {@code init} writes its configuration, and {@code run} checks or runs it. Start at {@link RunCommand}. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.run;
