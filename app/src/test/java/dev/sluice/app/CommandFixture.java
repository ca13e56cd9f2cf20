package dev.sluice.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A folder to run commands in, and a database whose table {@code t} is safe to retry. */
@ExtendWith(ClickHouseExtension.class)
abstract class CommandFixture {
    static final String CREATE = "CREATE OR REPLACE TABLE t (id UInt32, note String) ENGINE = MergeTree ORDER BY id";

    @TempDir
    Path dir;

    ClickHouse db;
    /** The commands' SLUICE_URL, or null for none. */
    String url;

    private final List<Child> children = new ArrayList<>();

    @BeforeEach
    void connect(TestDatabase database) {
        url = database.url();
        db = ClickHouse.connect(url);
        db.execute(CREATE);
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse("t"))).forEach(doctor::fix);
    }

    @AfterEach
    void disconnect() {
        children.forEach(Child::close);
        db.close();
    }

    Child sluice(String... arguments) throws IOException {
        return start(Worker.sluice(arguments));
    }

    Child start(ProcessBuilder command) throws IOException {
        command.directory(dir.toFile()).environment().compute("SLUICE_URL", (_, _) -> url);
        // A killed JVM leaves its unpacked native libraries behind.
        command.command().add(1, "-Djava.io.tmpdir=" + dir);
        children.add(new Child(command, dir));
        return children.getLast();
    }

    /** Starts {@code run} with one pipeline into {@code t}, on a free port. */
    Child run(String batchWait, String... options) throws IOException {
        write("sluice.yaml", """
                gateway: { listen: "127.0.0.1:0" }
                pipelines: { events: { table: t, batch: { wait: %s } } }
                """.formatted(batchWait));
        ProcessBuilder command = Worker.sluice("run");
        command.command().addAll(List.of(options));
        return start(command);
    }

    static HttpResponse<String> post(Child service, HttpRequest.BodyPublisher body, String key) throws Exception {
        String base = Pattern.compile("http://\\S+/pipelines/")
                .matcher(service.awaitErr("/pipelines/ for").err())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create(base + "events"))
                    .header("Idempotency-Key", key)
                    .POST(body)
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(dir.resolve(name), text);
    }

    /** A message for each id. */
    static String lines(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "{\"id\":" + id + "}\n")
                .collect(joining());
    }

    List<Long> ids() {
        return db.query("SELECT id FROM t ORDER BY id").list(Long.class);
    }

    void assertStoredOnce(int count) {
        assertThat(ids())
                .isEqualTo(
                        IntStream.rangeClosed(1, count).asLongStream().boxed().toList());
    }

    List<DeadLetter> deadLetters() {
        return DeadLetters.newest(db, 10_000, 100);
    }
}
