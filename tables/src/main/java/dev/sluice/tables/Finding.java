package dev.sluice.tables;

import java.util.List;

/**
 * Something that is wrong, or will be.
 *
 * @param subject a table, a profile, a folder, or a file and line
 * @param problem the cause and what follows from it
 * @param fix the statements that mend it; empty if no statement can, and the problem then says what does
 * @param sideEffects what else changes once it is mended, or empty
 */
public record Finding(
        Check check, Severity severity, String subject, String problem, List<String> fix, String sideEffects) {

    /** From the gravest down. */
    public enum Severity {
        /** Rows can be lost or doubled. */
        UNSAFE,
        /** A statement will be refused. */
        ERROR,
        WARNING,
        /** A check could not be made. */
        NOTE
    }

    /** The same, with the statements that mend it. */
    public Finding fixedBy(String... statements) {
        return new Finding(check, severity, subject, problem, List.of(statements), sideEffects);
    }

    public Finding withSideEffects(String effects) {
        return new Finding(check, severity, subject, problem, fix, effects);
    }
}
