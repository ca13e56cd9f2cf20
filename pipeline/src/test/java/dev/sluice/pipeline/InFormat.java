package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** The steps that the tests of ClickHouse's own formats share. */
abstract class InFormat extends OnServer {
    FormatDecoding decoding = exact("CSV");

    static FormatDecoding exact(String format) {
        return FormatDecoding.exact(Format.named(format));
    }

    @Override
    Pipeline.Builder pipeline() {
        return pipelineThrough(db);
    }

    Pipeline.Builder pipelineThrough(ClickHouse client) {
        return pipeline(client).decoding(decoding).giveUpAfter(Duration.ofSeconds(20));
    }

    /** A query's result, as the server writes it in a format. */
    byte[] written(String query, String format) {
        try {
            var url = URI.create("http://127.0.0.1:" + engine.httpPort() + "/?database=" + database.name());
            var http = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
            http.setRequestProperty("X-ClickHouse-User", "default");
            http.setRequestProperty("X-ClickHouse-Key", engine.password());
            http.setDoOutput(true);
            http.getOutputStream().write((query + " FORMAT " + format).getBytes(UTF_8));
            assertThat(http.getResponseCode()).as(query).isEqualTo(200);
            try (var in = http.getInputStream()) {
                return in.readAllBytes();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> lines(String query) {
        return new String(written(query, "TSV"), UTF_8).lines().toList();
    }
}
