package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AdminTest extends CommandFixture {
    @Test
    void showsRowsAndThenWhyTheyStop(Engine engine) throws Exception {
        db.execute("ALTER TABLE t MODIFY SETTING parts_to_throw_insert = 1");
        db.execute("SYSTEM STOP MERGES t");
        write("sluice.yaml", AdminClient.CONFIG);
        Child service = sluice("run", "--log-format", "json");
        var admin = AdminClient.of(service);
        post(service, BodyPublishers.ofString(lines(1, 2) + "{\"id\":3,\"tip\":1}\n{\"id\":-4}"), "first");
        service.await(() -> deadLetters().size() == 1 && ids().size() == 3);
        post(service, BodyPublishers.ofString(lines(4, 7)), "second");
        service.await(() -> admin.pipeline("/flow/condition/reason").asText().contains("Too many parts")
                && admin.pipeline("/inspection/deadLetters").asInt() == 1
                && admin.pipeline("/inspection/parts/most").asInt() == 1);

        String metrics = admin.metrics();
        assertThat(metrics.lines())
                .contains(
                        "sluice_rows_total{pipeline=\"events\"} 3.0",
                        "sluice_dead_letters_total{pipeline=\"events\"} 1.0",
                        "sluice_unknown_fields_total{pipeline=\"events\"} 1.0",
                        "sluice_lag_messages{pipeline=\"events\"} 4.0",
                        "sluice_paused{pipeline=\"events\"} 1.0",
                        "sluice_table_parts{pipeline=\"events\"} 1.0",
                        "sluice_table_parts_limit{pipeline=\"events\"} 1.0",
                        "sluice_ready 1.0");
        List<String> served = names("(?m)(?<=^# TYPE )sluice_\\w+", metrics);
        assertThat(served).containsAll(names("sluice_\\w+", read("examples/prometheus/alerts.yml")));
        assertThat(names("sluice_\\w+", read("docs/operations.md"))).containsAll(served);
        assertThat(admin.send("POST", "ready").statusCode()).isEqualTo(405);
        assertThat(admin.send("HEAD", "health").statusCode()).isEqualTo(200);
        assertThat(admin.get("Admin.class").statusCode()).isEqualTo(404);

        db.execute("ALTER TABLE t RESET SETTING parts_to_throw_insert");
        service.await(() -> admin.pipeline("/flow/condition/state").asText().equals("FLOWING"));
        assertThat(admin.metrics().lines())
                .contains(
                        "sluice_retried_batches_total{pipeline=\"events\"} 1.0",
                        "sluice_lag_messages{pipeline=\"events\"} 0.0");
        String id = admin.pipeline("/flow/recent/0/id").asText();
        String shown = admin.get("status.json").body();
        String log = service.terminate().endsWith(0).err();
        assertThat(shown + metrics + log).doesNotContain(engine.password());
        assertThat(log.lines())
                .map(line -> AdminClient.JSON.readTree(line).get("message").asText())
                .filteredOn(message -> message.contains(": batch "))
                .singleElement()
                .asString()
                .startsWith("events: batch " + id + " (events 4..7) was ")
                .contains("Too many parts");
        assertStoredOnce(7);
    }

    @Test
    @Tag("slow")
    void staysHealthyWithoutClickHouseAndReadyUntilTheQueueIsFull(Engine engine) throws Exception {
        write("sluice.yaml", AdminClient.CONFIG + "queue: { limit: 1MiB }");
        Child service = sluice("run");
        var admin = AdminClient.of(service);
        engine.kill();
        try {
            post(service, BodyPublishers.ofString(lines(1, 4)), "small");
            service.await(() -> admin.metrics().contains("sluice_paused{pipeline=\"events\"} 1.0"));
            assertThat(admin.get("ready").statusCode()).isEqualTo(200);
            assertThat(admin.get("status.json").body()).doesNotContain(engine.password());

            int status = 200;
            for (int i = 0; i < 1000 && status == 200; i++)
                status = post(
                                service,
                                BodyPublishers.ofString("{\"id\":0,\"note\":\"" + "x".repeat(7000) + "\"}"),
                                "large" + i)
                        .statusCode();
            assertThat(status).isEqualTo(503);
            assertThat(admin.get("ready").statusCode()).isEqualTo(503);
            assertThat(admin.get("ready").body()).contains("the queue is at its limit");
            assertThat(admin.get("health").statusCode()).isEqualTo(200);
        } finally {
            engine.restart();
        }
        service.await(() -> admin.get("ready").statusCode() == 200);
    }

    @Test
    @Tag("slow")
    void showsASenderOfClickHousesDialectAsAPipeline(Engine engine, TestDatabase database) throws Exception {
        write("sluice.yaml", """
                admin: { listen: "127.0.0.1:0" }
                gateway: { listen: "127.0.0.1:0", forward-to: "http://127.0.0.1:%d", batch: { wait: 10ms } }
                """.formatted(engine.httpPort()));
        Child service = sluice("run");
        var admin = AdminClient.of(service);
        var gateway = new AdminClient(URI.create(
                names("http://\\S+(?= for ClickHouse)", service.err()).getFirst()));
        String insert = "/?password=%s&database=%s&query=INSERT+INTO+t+".formatted(engine.password(), database.name());
        assertThat(gateway.send("POST", insert + "VALUES+(1,'a'),(2,'b')").statusCode())
                .isEqualTo(200);
        assertThat(gateway.send("POST", insert + "FORMAT+CSV+3,c").statusCode()).isEqualTo(200);

        service.await(
                () -> admin.metrics().contains("sluice_rows_total{pipeline=\"default@" + database.name() + ".t\"} 3.0")
                        && admin.pipeline("/inspection/parts/most").asInt() > 0);
        assertThat(gateway.send("POST", insert + "(nope)+VALUES+(1)").statusCode())
                .isEqualTo(400);
        assertThat(admin.metrics().lines())
                .contains(
                        "sluice_gateway_requests_total{fate=\"accepted\"} 2.0",
                        "sluice_gateway_requests_total{fate=\"refused\"} 1.0");
        assertThat(admin.get("status.json").body()).containsPattern("\"refusal\":\"400 [^\"]*nope");
        assertThat(admin.get("status.json").body() + service.err()).doesNotContain(engine.password());
    }

    @Test
    void aPortThatIsTakenEndsTheRunWithOneLineOfJson() throws Exception {
        try (var taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            write("sluice.yaml", AdminClient.CONFIG.replaceFirst(":0", ":" + taken.getLocalPort()));
            String log = sluice("run", "--log-format", "json").endsWith(1).err();

            assertThat(log)
                    .hasLineCount(1)
                    .contains("admin.listen: cannot listen on 127.0.0.1:" + taken.getLocalPort());
            assertThat(AdminClient.JSON.readTree(log).get("level").asText()).isEqualTo("ERROR");
        }
    }

    private static String read(String path) throws Exception {
        return Files.readString(Path.of("..", path));
    }

    private static List<String> names(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
