package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A gateway before a database of its own, which has the table t. */
@ExtendWith(ClickHouseExtension.class)
abstract class BeforeServer {
    static final String CSV = Rig.query("INSERT INTO t FORMAT CSV");

    Engine engine;
    TestDatabase database;
    ClickHouse db;
    Rig rig;

    @BeforeEach
    void start(Engine shared, TestDatabase fresh, @TempDir Path dir) throws IOException {
        engine = shared;
        database = fresh;
        db = ClickHouse.connect(fresh.url());
        db.execute("CREATE TABLE t (id UInt32, s String) ENGINE = MergeTree ORDER BY id");
        rig = new Rig(dir, fresh.url(), engine.httpPort(), engine.password(), fresh.name()).start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
        db.close();
    }

    void fix() {
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse("t"))).forEach(doctor::fix);
    }

    byte[] output(String query) {
        HttpResponse<byte[]> answer = rig.direct("", query.getBytes(UTF_8));
        assertThat(answer.statusCode()).as(new String(answer.body(), UTF_8)).isEqualTo(200);
        return answer.body();
    }

    /** A table's rows once all is delivered, in Values. */
    String rows(String table) {
        rig.awaitDelivery();
        return new String(output("SELECT * FROM " + table + " ORDER BY toString(tuple(*)) FORMAT Values"), UTF_8);
    }

    List<DeadLetter> deadLetters() {
        rig.awaitDelivery();
        return DeadLetters.newest(db, 10_000, 1000);
    }

    static void assertRefused(HttpResponse<String> answer, int status, String cause) {
        assertThat(answer.body()).contains(cause);
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.headers().firstValue(status == 503 ? "Retry-After" : "X-ClickHouse-Exception-Code"))
                .isPresent();
    }
}
