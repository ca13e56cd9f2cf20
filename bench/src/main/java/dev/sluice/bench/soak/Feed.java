package dev.sluice.bench.soak;

import dev.sluice.client.ClickHouse;
import dev.sluice.pipeline.DeadLetters;
import java.util.ArrayList;
import java.util.List;

/** The messages of one pipeline, whose table and topic have its name. Rows are numbered, so each can be checked. */
final class Feed {
    private static final int ROWS_A_TURN = 200;
    private static final int TURNS_A_BAD_MESSAGE = 8;

    enum Way {
        QUEUE,
        KAFKA,
        /** ClickHouse's dialect, in which a bad row would take its whole request with it. */
        DIALECT
    }

    final String name;
    final Way way;
    private long rows;
    private long bad;

    /** @param right the distinct rows that were sent, and have the values that they were sent with */
    record Stored(long rows, long right) {}

    Feed(String name, Way way) {
        this.name = name;
        this.way = way;
    }

    void createTable(ClickHouse db) {
        db.execute("CREATE TABLE " + name + " (id UInt64, cents UInt64, note String) ENGINE = MergeTree ORDER BY id");
    }

    List<String> nextMessages() {
        List<String> messages = new ArrayList<>();
        if (way != Way.DIALECT && rows / ROWS_A_TURN % TURNS_A_BAD_MESSAGE == 0)
            messages.add("{\"id\":-" + ++bad + "}");
        for (int i = 0; i < ROWS_A_TURN; i++) {
            rows++;
            messages.add("{\"id\":" + rows + ",\"cents\":" + 7 * rows + ",\"note\":\"row " + rows + "\",\"extra\":1}");
        }
        return messages;
    }

    long rows() {
        return rows;
    }

    long bad() {
        return bad;
    }

    Stored stored(ClickHouse db) {
        String right = "id BETWEEN 1 AND {sent:UInt64} AND cents = 7 * id AND note = concat('row ', id)";
        return db.query("SELECT count() AS rows, uniqExactIf(id, " + right + ") AS right FROM " + name)
                .param("sent", rows)
                .one(Stored.class);
    }

    boolean isStoredOnce(ClickHouse db) {
        long dead = db.query("SELECT count() FROM " + DeadLetters.TABLE + " WHERE pipeline = {name:String}")
                .param("name", name)
                .one(Long.class);
        return stored(db).equals(new Stored(rows, rows)) && dead == bad;
    }
}
