package dev.sluice.embedded;

import static dev.sluice.embedded.FaultProxy.Direction.TO_CLIENT;
import static dev.sluice.embedded.FaultProxy.Direction.TO_SERVER;
import static dev.sluice.embedded.FaultProxy.Fault.CUT;
import static dev.sluice.embedded.FaultProxy.Fault.DROP;
import static dev.sluice.embedded.FaultProxy.Fault.STALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultProxyTest {
    private static final int PATIENCE_MILLIS = 10_000;

    private record Ends(Socket client, Socket server) {}

    private final List<Socket> sockets = new ArrayList<>();
    private ServerSocket listener;
    private FaultProxy proxy;

    @BeforeEach
    void open() throws IOException {
        listener = new ServerSocket(0, 10, Endpoint.address());
        listener.setSoTimeout(PATIENCE_MILLIS);
        proxy = FaultProxy.to(listener.getLocalPort());
    }

    @AfterEach
    void close() throws IOException {
        proxy.close();
        listener.close();
        sockets.forEach(ProxiedConnection::closeQuietly);
    }

    @Test
    void forwardsAndCountsBothWaysAndPassesOnAHalfClose() throws IOException {
        Ends ends = connect();
        send(ends.client(), "ping");
        ends.client().shutdownOutput();
        assertThat(rest(ends.server())).isEqualTo("ping");
        passes(ends.server(), ends.client(), "pong!");
        assertThat(proxy.bytes(TO_SERVER)).isEqualTo(4);
        assertThat(proxy.bytes(TO_CLIENT)).isEqualTo(5);
        assertThat(proxy.fired()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5})
    void cutDeliversExactlyTheBytesBeforeItAndStrikesOnce(int afterBytes) throws IOException {
        Ends ends = connect();
        passes(ends.server(), ends.client(), "not counted");
        proxy.inject(CUT, TO_CLIENT, afterBytes);
        send(ends.server(), "abcdef");
        assertThat(rest(ends.client())).isEqualTo("abcdef".substring(0, afterBytes));
        assertThat(rest(ends.server())).isEmpty();
        assertThat(proxy.fired()).isTrue();

        Ends next = connect();
        passes(next.server(), next.client(), "abcdef");
    }

    @Test
    void cutLosesNothingWhileBothSidesAreStillSending() throws IOException {
        Ends ends = connect();
        proxy.inject(CUT, TO_SERVER, 3_000_000);
        var clientFlood = flood(ends.client());
        var serverFlood = flood(ends.server());
        assertThat(ends.server().getInputStream().readAllBytes().length).isEqualTo(3_000_000);
        ends.server().close();
        assertThat(CompletableFuture.allOf(clientFlood, serverFlood)).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void bytesCountOverAllConnections() throws IOException {
        Ends first = connect();
        Ends second = connect();
        proxy.inject(CUT, TO_SERVER, 4);
        passes(first.client(), first.server(), "abcd");
        assertThat(proxy.fired()).isFalse();
        send(second.client(), "e");
        assertThat(rest(second.server())).isEmpty();
        passes(first.client(), first.server(), "unharmed");
    }

    @Test
    void stallHoldsOneDirectionEvenPastTheSendersClose() throws IOException {
        Ends ends = connect();
        proxy.inject(STALL, TO_SERVER, 2);
        send(ends.client(), "abcd");
        assertThat(take(ends.server(), 2)).isEqualTo("ab");
        passes(ends.server(), ends.client(), "reply");
        ends.client().close();
        assertSilent(ends.server());
        proxy.resume();
        assertThat(rest(ends.server())).isEqualTo("cd");
    }

    @Test
    void dropDiscardsTheRestOfOneDirection() throws IOException {
        Ends ends = connect();
        proxy.inject(DROP, TO_CLIENT, 1);
        send(ends.server(), "abc");
        assertThat(take(ends.client(), 1)).isEqualTo("a");
        send(ends.server(), "def");
        assertSilent(ends.client());
        passes(ends.client(), ends.server(), "request");
        ends.server().close();
        assertThat(rest(ends.client())).isEmpty();
        assertThat(proxy.bytes(TO_CLIENT)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 6, 9})
    void injectAfterCountsFromTheStartOfTheTextHoweverItIsSplit(int split) throws IOException {
        Ends ends = connect();
        Ends other = connect();
        proxy.injectAfter("INSERT", CUT, TO_SERVER, 8);
        String request = "-- INSERT INTO t";
        passes(ends.client(), ends.server(), request.substring(0, split));
        passes(other.client(), other.server(), "SERT is not counted");
        send(ends.client(), request.substring(split));
        assertThat(request.substring(0, split) + rest(ends.server())).isEqualTo("-- INSERT I");
    }

    @Test
    void injectAfterCountsOnlyTheSendersReplies() throws IOException {
        Ends ends = connect();
        Ends other = connect();
        proxy.injectAfter("größe", CUT, TO_CLIENT, 2);
        passes(ends.server(), ends.client(), "größe from the server");
        passes(ends.client(), ends.server(), "größe");
        passes(other.server(), other.client(), "not counted");
        send(ends.server(), "abc");
        assertThat(rest(ends.client())).isEqualTo("ab");
    }

    @Test
    void clearDisarms() throws IOException {
        Ends ends = connect();
        proxy.inject(CUT, TO_SERVER, 0);
        proxy.clear();
        passes(ends.client(), ends.server(), "abc");
        assertThat(proxy.fired()).isFalse();
    }

    @Test
    void cutAllEndsEvenAStalledConnectionAndCloseFreesThePort() throws Exception {
        Ends idle = connect();
        Ends stalled = connect();
        proxy.inject(STALL, TO_SERVER, 0);
        send(stalled.client(), "held");
        Eventually.holds("the stall strikes", proxy::fired);
        proxy.cutAll();
        for (Socket socket : List.of(idle.client(), idle.server(), stalled.client(), stalled.server())) {
            assertThat(rest(socket)).isEmpty();
        }
        Ends next = connect();
        passes(next.client(), next.server(), "abc");

        proxy.close();
        assertThat(rest(next.client())).isEmpty();
        assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
    }

    @Test
    void aServerThatIsDownClosesTheClient() throws IOException {
        listener.close();
        try (var client = new Socket(Endpoint.address(), proxy.port())) {
            assertThat(rest(client)).isEmpty();
        }
    }

    @Test
    @ExtendWith(ClickHouseExtension.class)
    void aLostReplyLeavesTheInsertDone(Engine engine, TestDatabase database) {
        String table = database.name() + ".t";
        try (var toEngine = FaultProxy.to(engine.httpPort())) {
            var sql = new HttpSql(toEngine.port(), "default", engine.password());
            sql.run("CREATE TABLE " + table + " (n UInt8) ORDER BY n");
            toEngine.injectAfter("INSERT", CUT, TO_CLIENT, 0);
            assertThatThrownBy(() -> sql.run("INSERT INTO " + table + " VALUES (1)"))
                    .isInstanceOf(EngineException.class);
            assertThat(sql.run("SELECT count() FROM " + table)).isEqualTo("1");
        }
    }

    private Ends connect() throws IOException {
        var ends = new Ends(new Socket(Endpoint.address(), proxy.port()), listener.accept());
        for (Socket socket : List.of(ends.client(), ends.server())) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            sockets.add(socket);
        }
        return ends;
    }

    /** Sends up to 32 MB, and completes when that is done or the connection breaks. */
    private static CompletableFuture<Void> flood(Socket socket) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        socket.getOutputStream().write(new byte[32 << 20]);
                    } catch (IOException cut) {
                        // The expected end.
                    }
                },
                Thread::startVirtualThread);
    }

    private static void passes(Socket from, Socket to, String text) throws IOException {
        send(from, text);
        assertThat(take(to, text.getBytes(UTF_8).length)).isEqualTo(text);
    }

    private static void assertSilent(Socket socket) throws IOException {
        socket.setSoTimeout(100);
        assertThatThrownBy(() -> take(socket, 1)).isInstanceOf(SocketTimeoutException.class);
        socket.setSoTimeout(PATIENCE_MILLIS);
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static String take(Socket socket, int length) throws IOException {
        return new String(socket.getInputStream().readNBytes(length), UTF_8);
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
