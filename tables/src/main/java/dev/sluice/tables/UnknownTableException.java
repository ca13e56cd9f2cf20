package dev.sluice.tables;

import dev.sluice.client.sql.TableName;

/** The table does not exist, or the user has no grant on it. */
public final class UnknownTableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnknownTableException(TableName name) {
        super("there is no table " + name + " that this user can see");
    }
}
