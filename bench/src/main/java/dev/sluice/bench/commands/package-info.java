/** Times the other commands as users run them, with the JVM's start, beside the barest way to do the same. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.commands;
