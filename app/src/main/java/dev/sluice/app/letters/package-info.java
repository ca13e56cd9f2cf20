/** The commands that list, replay and drop dead letters. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.letters;
