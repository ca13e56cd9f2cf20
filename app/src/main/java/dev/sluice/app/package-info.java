/** The command line. {@link dev.sluice.app.Sluice} lists the commands; each has a class, and the larger ones a package. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app;
