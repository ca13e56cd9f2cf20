package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.Broker;
import dev.sluice.embedded.OtherServers;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StatusPageTest extends CommandFixture {
    @Test
    void saysWhetherRowsFlowAndKeepsTheirTextAsText() throws Exception {
        Path chromium = OtherServers.require("a browser", "chromium");
        db.execute("CREATE TABLE copy (id UInt32) ENGINE = MergeTree ORDER BY id");
        db.execute(
                "CREATE MATERIALIZED VIEW copier TO copy AS SELECT id FROM t WHERE NOT throwIf(id = 9, '<i>nine</i>')");
        write("sluice.yaml", AdminClient.CONFIG);
        Child service = sluice("run");
        var admin = AdminClient.of(service);
        post(service, BodyPublishers.ofString("{\"id\":-1}\n".repeat(4)), "bad");
        service.await(() -> admin.pipeline("/flow/batches").asInt() == 1);

        assertThat(render(chromium, admin))
                .contains("<h1>1 of 1 pipeline rejects every message</h1>", "column id, value -1");

        String messages = """
                {"id":1,"<img src=x onerror=alert(1)>":1}
                {"id":2}
                {"id":3}
                {"id":"<script>alert(1)</script>"}""";
        post(service, BodyPublishers.ofString(messages), "first");
        service.await(() -> admin.pipeline("/flow/rows").asInt() == 3
                && admin.pipeline("/inspection").isObject());

        assertThat(render(chromium, admin))
                .containsPattern("<h1>(Rows are flowing|Nothing is arriving)</h1>")
                .contains(
                        "3 rows in 2 batches",
                        "&lt;script&gt;alert(1)",
                        "&lt;img src=x",
                        "inserts fail at 3,000",
                        "1 unsafe finding",
                        "it has no deduplication window")
                .doesNotContain("<script>", "<img", "NaN", "undefined");

        post(service, BodyPublishers.ofString(lines(6, 9)), "second");
        service.await(() -> admin.pipeline("/inspection/unverifiedViews").size() == 1);
        service.await(() -> admin.pipeline("/flow/lag").asInt() == 0);
        db.execute(
                "CREATE MATERIALIZED VIEW thrower TO copy AS SELECT id FROM t WHERE NOT throwIf(id > 0, '<i>no</i>')");
        db.execute("ALTER TABLE copy MODIFY SETTING non_replicated_deduplication_window = 100");
        post(service, BodyPublishers.ofString(lines(10, 13)), "third");
        service.await(() -> admin.pipeline("/flow/condition/reason").asText().contains("<i>no</i>"));

        assertThat(render(chromium, admin))
                .contains(
                        "<h1>1 of 1 pipeline is not delivering</h1>",
                        "paused for",
                        "&lt;i&gt;no&lt;/i&gt;",
                        "4 waiting",
                        "copier may lack or repeat 1 batch")
                .doesNotContain("<i>", "NaN", "undefined");
    }

    /** The page's elements once its script has run. */
    private String render(Path chromium, AdminClient admin) throws Exception {
        var command = new ProcessBuilder(
                chromium.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createTempDirectory(dir, "browser"),
                "--virtual-time-budget=1500",
                "--dump-dom",
                admin.base().toString());
        if (System.getProperty("user.name").equals("root")) command.command().add(1, "--no-sandbox");
        try (var browser = new Child(command, dir)) {
            return browser.endsWith(0).out();
        }
    }

    @Test
    void showsARollupWhoseSyncFails() throws Exception {
        Path chromium = OtherServers.require("a browser", "chromium");
        String rollup =
                "rollups: { r: { source: t, keys: [id], measures: { n: count() }, postgres: { url: 'postgresql://u:hunter2@127.0.0.1:%d/db' } } }"
                        .formatted(Broker.freePort());
        write("sluice.yaml", AdminClient.CONFIG + rollup);
        assertThat(sluice("run", "--check").endsWith(1).out())
                .contains("PostgreSQL: Connection to")
                .doesNotContain("hunter2");
        Child service = sluice("run", "--fix");
        var admin = AdminClient.of(service);

        service.await(() -> admin.metrics().contains("sluice_failing_rollups 1.0"));
        assertThat(render(chromium, admin))
                .contains("The rollup r", "PostgreSQL, syncing")
                .doesNotContain("hunter2");
    }
}
