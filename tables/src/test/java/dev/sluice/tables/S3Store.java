package dev.sluice.tables;

import dev.sluice.embedded.OtherServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** SeaweedFS on loopback, with one bucket that only these keys open. */
public final class S3Store implements AutoCloseable {
    public static final String ACCESS_KEY = "sluice";
    public static final String SECRET_KEY = "not-in-any-log";

    private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");

    private final Map<String, ServerSocket> ports = new LinkedHashMap<>();
    private final Process process;

    public S3Store(Path dir) throws IOException, InterruptedException {
        Path weed = OtherServers.require("an S3 store (SeaweedFS)", "weed");
        Files.writeString(Files.createDirectories(dir).resolve("s3.json"), """
                {"identities": [{"name": "sluice", "actions": ["Admin", "Read", "Write", "List"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        List<String> command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-master.peers=none",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=32",
                "-volume.max=50",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=s3.json",
                "-s3.localSocket=s3.sock",
                "-s3.port.iceberg=0"));
        for (String service : SERVICES) {
            for (String option : List.of(service + ".port", service + ".port.grpc")) {
                ports.put(option, new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                command.add("-" + option + "=" + ports.get(option).getLocalPort());
            }
        }
        for (ServerSocket held : ports.values()) held.close();
        Path log = dir.resolve("weed.log");
        process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        // To the filer, a bucket is a folder.
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (status("PUT", address("filer") + "/buckets/bucket/first") / 100 != 2
                || status("GET", address("s3")) == 0) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                close();
                throw new IOException("SeaweedFS did not start: " + Files.readString(log));
            }
            Thread.sleep(200);
        }
    }

    /** The URL of a prefix in the bucket. */
    public String url(String prefix) {
        return address("s3") + "/bucket/" + prefix;
    }

    private String address(String service) {
        return "http://127.0.0.1:" + ports.get(service + ".port").getLocalPort();
    }

    /** 0 if nothing answers. */
    private static int status(String method, String url) throws InterruptedException {
        try (HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                    .timeout(Duration.ofSeconds(20))
                    .method(method, HttpRequest.BodyPublishers.ofString("x"))
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
        } catch (IOException e) {
            return 0;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
