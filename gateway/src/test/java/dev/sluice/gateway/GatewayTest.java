package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.StateFolder;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GatewayTest {
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final String ONE = "{\"id\":1}";
    private static final String TWO = "{\"id\":2}";
    private static final int LIMIT = 1 << 20;

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private StateFolder state;
    private LocalQueue queue;
    private Gateway gateway;

    @BeforeEach
    void start(@TempDir Path dir) throws IOException {
        state = StateFolder.open(dir);
        queue = state.queue(LIMIT);
        gateway = Gateway.start(LOOPBACK, queue, Set.of("bets", "clicks"), null);
    }

    @AfterEach
    void stop() throws IOException {
        http.shutdownNow();
        gateway.close();
        queue.close();
        state.close();
    }

    static Stream<Arguments> bodies() {
        return Stream.of(
                argumentSet("clean", ONE + "\n" + TWO + "\n", List.of(ONE, TWO)),
                argumentSet("BOM", "\uFEFF" + ONE + "\n" + TWO + "\n", List.of(ONE, TWO)),
                argumentSet("CRLF", ONE + "\r\n" + TWO + "\r\n", List.of(ONE, TWO)),
                argumentSet("blank lines", "\n" + ONE + "\n \n\n" + TWO + "\n\n", List.of(ONE, TWO)),
                argumentSet("no last newline", ONE + "\n" + TWO, List.of(ONE, TWO)),
                argumentSet("array", "[" + ONE + ", " + TWO + "]", List.of(ONE, TWO)),
                argumentSet("pretty", "{\n  \"id\": 1\n}\n" + TWO, List.of("{\n  \"id\": 1\n}", TWO)),
                argumentSet("a broken message", ONE + "\n{\"id\":\n" + TWO, List.of(ONE, "{\"id\":", TWO)),
                argumentSet("text first", "a,b\n" + ONE, List.of("a,b", ONE)),
                argumentSet("one bad message alone", "oops", List.of("oops")),
                argumentSet("empty", "", List.of()));
    }

    @ParameterizedTest
    @MethodSource("bodies")
    void queuesTheMessagesOfABody(String body, List<String> messages) throws Exception {
        HttpResponse<String> answer = send(post(body));

        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.body()).isEqualTo("{\"accepted\":" + messages.size() + "}\n");
        assertThat(queued()).isEqualTo(messages);
    }

    static Stream<Arguments> otherBodies() {
        return Stream.of(
                argumentSet("CSV", "id,name\n1,a\n".getBytes(UTF_8), "not CSV"),
                argumentSet("1,000 lines of text", ("text\n".repeat(1000) + ONE).getBytes(UTF_8), "JSON Lines"),
                argumentSet("UTF-16", ONE.getBytes(UTF_16), "UTF-16"),
                argumentSet("UTF-16 with no BOM", ONE.getBytes(UTF_16LE), "UTF-16"),
                argumentSet("gzip", new byte[] {0x1f, (byte) 0x8b, 8, 0}, "compressed"));
    }

    @ParameterizedTest
    @MethodSource("otherBodies")
    void refusesWhatIsNotJsonLines(byte[] body, String cause) throws Exception {
        assertRefused(send(request("/pipelines/bets").POST(BodyPublishers.ofByteArray(body))), 400, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST | /pipelines/bet   | Accept           | */*  | 404 | bets, clicks
            POST | /pipelines/bets/ | Accept           | */*  | 404 | bets, clicks
            POST | /                | Accept           | */*  | 404 | /pipelines/NAME
            PUT  | /pipelines/bets  | Accept           | */*  | 405 | use POST
            POST | /pipelines/bets  | Content-Encoding | gzip | 415 | compressed
            POST | /pipelines/bets  | Idempotency-Key  | ''   | 400 | 1 to 255
            """)
    void refusesAWrongRequestAndServesTheNext(
            String method, String path, String header, String value, int status, String cause) throws Exception {
        assertRefused(
                send(request(path).header(header, value).method(method, BodyPublishers.ofString(ONE))), status, cause);
        assertThat(send(post(ONE)).statusCode()).isEqualTo(200);
    }

    @Test
    void takesARetryOnceAndRefusesOtherMessagesUnderItsKey() throws Exception {
        assertThat(send(post(ONE).header("Idempotency-Key", "k")).body()).isEqualTo("{\"accepted\":1}\n");
        assertThat(send(post(ONE).header("Idempotency-Key", "k")).body())
                .isEqualTo("{\"accepted\":1,\"duplicate\":true}\n");
        assertThat(send(post(TWO).header("Idempotency-Key", "k")).statusCode()).isEqualTo(422);
        assertThat(send(post(TWO).header("Idempotency-Key", "k".repeat(256))).statusCode())
                .isEqualTo(400);
        assertThat(queued()).containsExactly(ONE);
    }

    @Test
    void takesManyRequestsAtOnce() throws Exception {
        List<String> messages =
                IntStream.range(0, 50).mapToObj(i -> "{\"id\":" + i + "}").toList();
        List<CompletableFuture<HttpResponse<String>>> answers = messages.stream()
                .map(message -> http.sendAsync(post(message).build(), HttpResponse.BodyHandlers.ofString()))
                .toList();

        assertThat(answers).allMatch(answer -> answer.join().statusCode() == 200);
        assertThat(queued()).containsExactlyInAnyOrderElementsOf(messages);
    }

    @Test
    void aFullQueueAsksForARetry() throws Exception {
        String large = ofSize(LIMIT);
        send(post(large));

        HttpResponse<String> answer = send(post(ONE));
        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
        assertThat(answer.body()).contains("the queue is at its limit");
        assertThat(queued()).containsExactly(large);

        queue.source("bets").save(List.of(new Checkpoint("bets", 1, "")));
        assertThat(send(post(ONE)).statusCode()).isEqualTo(200);
    }

    @Test
    void aQueueThatCannotBeWrittenAsksForARetry() throws Exception {
        queue.close();

        assertRefused(send(post(ONE)), 503, "cannot be written");
    }

    @Test
    void takes32MiBAndNoMore() throws Exception {
        byte[] over = ofSize(Message.MAX_KEPT_BYTES + 1).getBytes(UTF_8);
        assertRefused(
                send(request("/pipelines/bets")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(over)))),
                413,
                "over 32 MiB");
        try (Socket socket = begin(600 << 20, "")) {
            assertThat(statusLine(socket)).as("before the body is sent").contains("413");
        }
        assertThat(send(post(ofSize(Message.MAX_KEPT_BYTES))).statusCode()).isEqualTo(200);
    }

    @Test
    void brokenUploadsStoreNothingAndGiveTheirMemoryBack() throws Exception {
        String start = (ONE + "\n").repeat(Message.MAX_KEPT_BYTES / 10);
        for (int i = 0; i < 3; i++) {
            try (Socket socket = begin(Message.MAX_KEPT_BYTES, start)) {
                socket.shutdownOutput();
                assertThat(statusLine(socket)).isNull();
            }
        }
        assertThat(queued()).isEmpty();
        assertThat(send(post(ofSize(Message.MAX_KEPT_BYTES / 2))).statusCode()).isEqualTo(200);
    }

    @Test
    void answersARequestThatIsUnderWayWhenItCloses() throws Exception {
        try (Socket socket = begin(ONE.length(), "", "Expect: 100-continue\r\n")) {
            var reader = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            assertThat(reader.readLine()).contains("100");
            CompletableFuture<Void> closed = CompletableFuture.runAsync(gateway::close);
            Thread.sleep(100);
            socket.getOutputStream().write(ONE.getBytes(UTF_8));

            assertThat(reader.lines()).contains("{\"accepted\":1}");
            closed.join();
        }
        gateway = Gateway.start(LOOPBACK, queue, Set.of(), null);
    }

    @ParameterizedTest
    @CsvSource({
        "Bearer secret, 200",
        "bearer secret, 200",
        "Bearer secre, 401",
        "Basic secret, 401",
        "secret, 401",
        ", 401"
    })
    void asksForItsToken(String authorization, int status) throws Exception {
        gateway.close();
        gateway = Gateway.start(LOOPBACK, queue, Set.of("bets"), "secret");
        HttpRequest.Builder request = post(ONE);
        if (authorization != null) request.header("Authorization", authorization);

        assertThat(send(request).statusCode()).isEqualTo(status);
        assertThat(queued()).hasSize(status == 200 ? 1 : 0);
    }

    @Test
    void listensBeyondLoopbackOnlyWithAToken() {
        // The port is taken, so nothing would be opened even if the check failed.
        var everywhere = new InetSocketAddress("0.0.0.0", gateway.port());

        assertThatThrownBy(() -> Gateway.start(everywhere, queue, Set.of(), null))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("set gateway.token");
    }

    @Test
    void namesAPortThatIsTaken() {
        var taken = new InetSocketAddress(InetAddress.getLoopbackAddress(), gateway.port());

        assertThatThrownBy(() -> Gateway.start(taken, queue, Set.of(), null))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("cannot listen on " + taken.getHostString() + ":" + gateway.port());
    }

    private void assertRefused(HttpResponse<String> answer, int status, String cause) throws IOException {
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.body()).startsWith("{\"error\":").contains(cause);
        assertThat(queue.backlog()).isEmpty();
    }

    /** It does not compress. */
    private static String ofSize(int bytes) {
        byte[] noise = new byte[bytes];
        new Random(1).nextBytes(noise);
        String letters = Base64.getEncoder().encodeToString(noise).substring(0, bytes - 8);
        return "{\"s\":\"" + letters + "\"}";
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + path));
    }

    private HttpRequest.Builder post(String body) {
        return request("/pipelines/bets").POST(BodyPublishers.ofString(body));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a request's head and the start of its body. */
    private Socket begin(int length, String start, String... headers) throws IOException {
        var socket = new Socket(LOOPBACK.getAddress(), gateway.port());
        String head = "POST /pipelines/bets HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length + "\r\n"
                + String.join("", headers) + "\r\n";
        socket.getOutputStream().write((head + start).getBytes(UTF_8));
        return socket;
    }

    private static String statusLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }

    private List<String> queued() throws IOException {
        List<String> texts = new ArrayList<>();
        queue.source("bets")
                .reread(
                        new Range("bets", 0, queue.backlog().getOrDefault("bets", 0L)),
                        message -> texts.add(message.text()));
        return texts;
    }
}
