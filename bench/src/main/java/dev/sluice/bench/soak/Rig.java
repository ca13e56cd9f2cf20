package dev.sluice.bench.soak;

import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.CpuTime;
import dev.sluice.bench.Processes;
import dev.sluice.broker.Broker;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** One worker as its launcher starts it, with a broker before it and ClickHouse behind a proxy. */
final class Rig implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final Broker broker =
            Broker.start(scratch.dir().resolve("broker"), Map.of("num.partitions", "2"), "-XX:TieredStopAtLevel=1");
    private final Engine engine = Engine.start(scratch.dir().resolve("engine"));
    final FaultProxy proxy = FaultProxy.to(engine.port());
    final ClickHouse db = ClickHouse.connect(engine.url());
    private final KafkaProducer<String, String> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.servers()), new StringSerializer(), new StringSerializer());
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final String gateway = "127.0.0.1:" + Broker.freePort();
    private final String admin = "127.0.0.1:" + Broker.freePort();
    private final Path state = scratch.dir().resolve("state");
    private final Path log = scratch.dir().resolve("worker.log");
    private final Process worker;

    Rig(List<Feed> feeds) throws IOException, InterruptedException {
        var config = new StringBuilder("""
                state: %s
                gateway: { listen: "%s", forward-to: "http://127.0.0.1:%d" }
                admin: { listen: "%s" }
                pipelines:
                """.formatted(state, gateway, engine.httpPort(), admin));
        for (Feed feed : feeds) {
            feed.createTable(db);
            switch (feed.way) {
                case QUEUE -> config.append("  %1$s: { table: %1$s }\n".formatted(feed.name));
                case KAFKA -> {
                    config.append("  %1$s: { table: %1$s, kafka: { servers: '%2$s', topics: [%1$s] } }\n"
                            .formatted(feed.name, broker.servers()));
                    producer.partitionsFor(feed.name); // It makes the topic.
                }
                case DIALECT -> {}
            }
        }
        Bets.makeSafe(db);
        Path file = Files.writeString(scratch.dir().resolve("sluice.yaml"), config);
        ProcessBuilder command = Processes.sluice("run", file.toString());
        command.environment().put("SLUICE_URL", engine.url().replace(":" + engine.port(), ":" + proxy.port()));
        worker = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    void awaitWorker() throws IOException, InterruptedException {
        HttpRequest ready =
                HttpRequest.newBuilder(URI.create("http://" + admin + "/ready")).build();
        for (; worker.isAlive(); Thread.sleep(200)) {
            try {
                if (http.send(ready, HttpResponse.BodyHandlers.discarding()).statusCode() == 200) return;
            } catch (ConnectException notYet) {
                // It is still starting.
            }
        }
        throw new IOException("the worker has ended: " + Files.readString(log));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that is missing fails the count of rows.
    void send(Feed feed) throws IOException, InterruptedException {
        List<String> messages = feed.nextMessages();
        switch (feed.way) {
            case KAFKA -> messages.forEach(message -> producer.send(new ProducerRecord<>(feed.name, message, message)));
            case QUEUE -> post("/pipelines/" + feed.name, messages);
            case DIALECT ->
                post(
                        "/?password=" + engine.password() + "&query=INSERT+INTO+" + feed.name + "+FORMAT+JSONEachRow",
                        messages);
        }
    }

    private void post(String path, List<String> lines) throws IOException, InterruptedException {
        request(HttpRequest.newBuilder(URI.create("http://" + gateway + path))
                .POST(HttpRequest.BodyPublishers.ofString(String.join("\n", lines))));
    }

    /** As Prometheus and an open status page would. */
    void watch() throws IOException, InterruptedException {
        for (String path : List.of("/metrics", "/status.json", "/ready"))
            request(HttpRequest.newBuilder(URI.create("http://" + admin + path)));
    }

    private void request(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 200)
            throw new IOException(answer.uri().getPath() + ": " + answer.statusCode() + " " + answer.body());
    }

    double measure(Resource resource) throws IOException, InterruptedException {
        return resource.measure(worker.pid(), state);
    }

    double workerCpu() throws IOException {
        return CpuTime.of(worker.pid());
    }

    /** Sends SIGTERM, and says whether the worker ended well. */
    boolean stopWorker() throws InterruptedException {
        worker.destroy();
        return worker.waitFor() == 0;
    }

    @Override
    public void close() throws IOException {
        worker.destroyForcibly().onExit().join();
        http.close();
        producer.close();
        db.close();
        proxy.close();
        engine.close();
        broker.close();
        scratch.close();
    }
}
