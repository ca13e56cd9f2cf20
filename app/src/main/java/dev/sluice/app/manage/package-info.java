/** The commands that look after tables: {@code doctor}, {@code update}, {@code rollup}, {@code tiers} and {@code export}. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.manage;
