package dev.sluice.bench.soak;

import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.CpuTime;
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
    private final Path state = scratch.dir().resolve("state");
    private final Path log = scratch.dir().resolve("worker.log");
    private final Process worker;

    Rig(List<Feed> feeds) throws IOException, InterruptedException {
        var config = new StringBuilder("state: %s\ngateway: { listen: \"%s\" }\npipelines:\n".formatted(state, gateway));
        for (Feed feed : feeds) {
            feed.createTable(db);
            String kafka = ", kafka: { servers: \"%s\", topics: [%s] }".formatted(broker.servers(), feed.name);
            config.append("  %s: { table: %s%s }\n".formatted(feed.name, feed.name, feed.throughKafka ? kafka : ""));
            if (feed.throughKafka) producer.partitionsFor(feed.name); // It makes the topic.
        }
        Path file = Files.writeString(scratch.dir().resolve("sluice.yaml"), config);
        var command = new ProcessBuilder(System.getProperty("sluice.launcher"), "run", file.toString(), "--fix");
        command.environment().put("SLUICE_URL", engine.url().replace(":" + engine.port(), ":" + proxy.port()));
        worker = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    void awaitWorker() throws IOException, InterruptedException {
        while (true) {
            try {
                http.send(HttpRequest.newBuilder(URI.create("http://" + gateway)).build(), HttpResponse.BodyHandlers.discarding());
                return;
            } catch (ConnectException notYet) {
                if (!worker.isAlive()) throw new IOException("the worker has ended: " + Files.readString(log), notYet);
                Thread.sleep(200);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that is missing fails the count of rows.
    void send(Feed feed) throws IOException, InterruptedException {
        List<String> messages = feed.nextMessages();
        if (feed.throughKafka) {
            messages.forEach(message -> producer.send(new ProducerRecord<>(feed.name, message, message)));
        } else {
            request(HttpRequest.newBuilder(URI.create("http://" + gateway + "/pipelines/" + feed.name))
                    .POST(HttpRequest.BodyPublishers.ofString(String.join("\n", messages))));
        }
    }

    private void request(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 200)
            throw new IOException(answer.uri() + ": " + answer.statusCode() + " " + answer.body());
    }

    double measure(Resource resource) throws IOException {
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
