package dev.sluice.tables.doctor;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.TableSettings;
import java.util.Map;

/** Who the doctor has logged in as. */
record User(String name, Map<String, String> settings) {
    static User of(Queries db) {
        return new User(db.query("SELECT currentUser()").one(String.class), TableSettings.ofSession(db));
    }

    /** A profile of its own, since ALTER USER would drop the settings that the user has. */
    static String addSettings(String user, String purpose, String assignments, Changes changes) {
        return "CREATE SETTINGS PROFILE %s SETTINGS %s TO %s"
                .formatted(changes.target(new TableName("", user + "_" + purpose)), assignments, Sql.identifier(user));
    }
}
