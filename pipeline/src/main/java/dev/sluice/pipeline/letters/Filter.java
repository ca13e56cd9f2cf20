package dev.sluice.pipeline.letters;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.time.Instant;

/** Which dead letters are meant. Each method gives a narrower filter. */
public final class Filter {
    public static final Filter ALL = new Filter("1");

    private final String condition;

    private Filter(String condition) {
        this.condition = condition;
    }

    /** By the pipeline's name, without any options that follow it. */
    public Filter pipeline(String name) {
        return and("pipeline = " + Sql.string(name) + " OR startsWith(pipeline, " + Sql.string(name + " --") + ")");
    }

    public Filter table(TableName name) {
        String database = name.database().isEmpty() ? "currentDatabase()" : Sql.string(name.database());
        return and("`table` = concat(%1$s, '.', %2$s) OR (`table` = %2$s AND %1$s = currentDatabase())"
                .formatted(database, Sql.string(name.table())));
    }

    /** By a part of the reason, in either case. */
    public Filter reason(String text) {
        return and("positionCaseInsensitiveUTF8(reason, " + Sql.string(text) + ") > 0");
    }

    public Filter position(String position) {
        return and("position = " + Sql.string(position));
    }

    public Filter since(Instant time) {
        return and("toUnixTimestamp64Milli(at) >= " + time.toEpochMilli());
    }

    public Filter before(Instant time) {
        return and("toUnixTimestamp64Milli(at) < " + time.toEpochMilli());
    }

    /** Only those that may be in the table too, or only the others. */
    public Filter unsure(boolean unsure) {
        return and(unsure ? "unsure" : "NOT unsure");
    }

    Filter from(Origin origin) {
        return and("pipeline = %s AND `table` = %s AND %s = %s"
                .formatted(
                        Sql.string(origin.pipeline()),
                        Sql.string(origin.table()),
                        Origin.ROUTE,
                        Sql.string(origin.route())));
    }

    Filter and(String more) {
        return new Filter(condition + " AND (" + more + ")");
    }

    String sql() {
        return condition;
    }
}
