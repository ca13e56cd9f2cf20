/** What the commands share: their common options, the server that those lead to, and how they print, log, fail and end. */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.cli;
