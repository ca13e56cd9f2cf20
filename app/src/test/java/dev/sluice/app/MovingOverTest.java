package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.OtherServers;
import dev.sluice.embedded.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands that someone runs who comes from clickhouse-bulk. */
@Tag("slow")
class MovingOverTest extends CommandFixture {
    @Test
    void runsOnItsConfigurationWithTlsAndLosesNothingToAKill(Engine engine, TestDatabase database) throws Exception {
        String curl = OtherServers.require("curl", "curl").toString();
        tool(OtherServers.require("OpenSSL", "openssl")
                + " req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost");
        db.execute("CREATE TABLE plain (id UInt32) ENGINE = MergeTree ORDER BY id");
        write("config.json", """
                {"listen": "127.0.0.1:0", "flush_interval": 3600000, "dump_dir": "dumps", "metrics_prefix": "my_",
                 "use_tls": true, "tls_cert_file": "cert.pem", "tls_key_file": "key.pem",
                 "clickhouse": {"servers": ["http://127.0.0.1:%d"]}}""".formatted(engine.httpPort()));
        ProcessBuilder command = Worker.sluice("run");
        command.environment().put("DUMP_CHECK_INTERVAL", "5");
        Child first = start(command).awaitErr("for ClickHouse's clients");
        String port = Pattern.compile("https://127.0.0.1:(\\d+)")
                .matcher(first.err())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        String get = curl + " -sf --noproxy * --cacert cert.pem https://localhost:" + port;
        String insert =
                get + "/?password=" + engine.password() + "&database=" + database.name() + "&query=INSERT+INTO+";

        tool(insert + "t+VALUES -d (1,'a')");
        tool(insert + "plain+VALUES -d (1)");
        assertThat(tool(get + "/metrics")).contains("\nmy_ch_received_count 2\n");
        first.close();
        assertThat(ids()).isEmpty();
        sluice("run", "config.json")
                .awaitErr("for ClickHouse's clients")
                .terminate()
                .endsWith(0);

        assertStoredOnce(1);
        assertThat(first.err())
                .contains("dump_dir has no meaning", "sluice import-dumps", "DUMP_CHECK_INTERVAL has no meaning")
                .contains("sluice doctor --fix " + database.name() + ".plain")
                .doesNotContain(engine.password());
    }

    private String tool(String line) throws Exception {
        return new Child(new ProcessBuilder(line.split(" ", -1)).directory(dir.toFile()), dir)
                .endsWith(0)
                .out();
    }

    @Test
    void importsItsDumpsOnce(TestDatabase database) throws Exception {
        Files.createDirectory(dir.resolve("dumps"));
        String start = "database=" + database.name() + "\nINSERT INTO ";
        Path kept = write("dumps/dump202607151200001-1-503.dmp", start + "t VALUES\n(1,'a')\n(2,'b')");
        Path bad = write("dumps/dump202607151200002-2-400.dmp", start + "gone VALUES\n(1)");

        Child first = sluice("import-dumps", "dumps").endsWith(1);
        Files.delete(bad);
        Child second = sluice("import-dumps", "dumps").endsWith(0);

        assertThat(first.out()).contains("Loaded 1 dump;", "1 failed", "may have had some of these rows");
        assertThat(first.err()).contains("-2-400.dmp: ", "gone");
        assertThat(second.out()).contains("1 had been loaded before");
        assertThat(kept).exists();
        assertStoredOnce(2);
    }
}
