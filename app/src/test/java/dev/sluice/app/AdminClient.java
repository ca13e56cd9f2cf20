package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

/** Asks a running service on the address that it has logged. */
record AdminClient(URI base) {
    /** Each four messages are a batch, however slow the machine. */
    static final String CONFIG = """
            admin: { listen: "127.0.0.1:0" }
            gateway: { listen: "127.0.0.1:0" }
            pipelines: { events: { table: t, batch: { rows: 4, wait: 1h } } }
            """;

    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    /** Waits until the service is ready. */
    static AdminClient of(Child service) throws Exception {
        var address = Pattern.compile("status page is at (http://[\\d.:]+/)")
                .matcher(service.awaitErr("status page is at").err());
        assertThat(address.find()).isTrue();
        var admin = new AdminClient(URI.create(address.group(1)));
        service.await(() -> admin.get("ready").statusCode() == 200);
        return admin;
    }

    HttpResponse<String> send(String method, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(base.resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> get(String path) throws Exception {
        return send("GET", path);
    }

    String metrics() throws Exception {
        return get("metrics").body();
    }

    /** The value at this pointer within the first pipeline's status. */
    JsonNode pipeline(String pointer) throws Exception {
        return JSON.readTree(get("status.json").body()).at("/pipelines/0" + pointer);
    }
}
