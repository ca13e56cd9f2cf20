/** The commands that load what is there already: a file, standard input, or clickhouse-bulk's dumps. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.load;
