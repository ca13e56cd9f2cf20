package dev.sluice.pipeline;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;

/** Sluice's own tables, which live in the URL's database. */
final class OwnTables {
    private OwnTables() {}

    static boolean exists(Queries db, String table) {
        return Reads.exact(db, "EXISTS TABLE " + table).one(Boolean.class);
    }

    /** Asks first, so that a user without the grant to create tables can use one that is there. */
    static void create(Queries db, String table, String definition) {
        if (!exists(db, table)) db.execute("CREATE TABLE IF NOT EXISTS " + table + " " + definition);
    }
}
