package dev.sluice.gateway;

import static dev.sluice.gateway.Rig.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class LimitsTest extends BeforeServer {
    @Test
    void refusesLargeBodiesAndHeads() throws IOException {
        String huge = "1,a\n".repeat((4 << 20) + 1);

        assertRefused(rig.post(CSV, huge), 413, "over 16 MiB");
        assertRefused(
                Rig.send(rig.request(CSV).header("Content-Encoding", "zstd"), DialectTest.compressed("zstd", huge)),
                413,
                "once it is decompressed");
        assertThat(statusLineFor("POST / HTTP/1.1\r\nX: " + "x".repeat(16 << 10)))
                .contains("431");
        assertThat(statusLineFor("POST /?" + "x".repeat(64 << 10))).contains("414");

        rig.insert(CSV, "1,a");
    }

    private String statusLineFor(String opening) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), rig.gateway.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(opening.getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(12), UTF_8);
        }
    }

    @Test
    void aFullQueueAsksForARetry() throws IOException {
        rig.queueBytes = 1;
        rig.batchWait = Duration.ofHours(1);
        rig.start();

        rig.insert(CSV, "1,a");

        assertRefused(rig.post(CSV, "2,b"), 503, "the queue is at its limit");
    }

    @Test
    void aSenderThatTricklesIsCutOffButASlowQueryIsNot() throws Exception {
        rig.patience = Duration.ofMillis(400);
        rig.start();

        for (String opening :
                new String[] {"POST / HTTP/1.1\r\nX: ", "POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 9999\r\n\r\n"})
            assertThat(bytesTakenAfter(opening)).isLessThan(1000);

        assertThat(rig.post("", "SELECT sleep(0.6)").body()).isEqualTo("0\n");
    }

    private int bytesTakenAfter(String opening) throws IOException, InterruptedException {
        int sent = 0;
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), rig.gateway.port())) {
            socket.getOutputStream().write(opening.getBytes(UTF_8));
            for (; sent < 1000; sent++) {
                socket.getOutputStream().write('x');
                Thread.sleep(20);
            }
        } catch (SocketException closed) {
            return sent;
        }
        return sent;
    }

    @Test
    void aNewGroupWaitsWhileTooManyHaveABacklog() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();
        String statement = query("INSERT INTO t FORMAT CSV") + "&insert_quorum_timeout=";
        for (int group = 1; group <= 256; group++) rig.insert(statement + group, group + ",a");

        assertRefused(rig.post(statement + 257, "257,a"), 503, "256 groups");
        rig.insert(statement + 1, "1,b");

        rig.batchWait = Duration.ZERO;
        rig.start();
        rig.awaitDelivery();
        rig.insert(statement + 257, "257,a");
        rig.awaitDelivery();
        assertThat(db.query("SELECT count() FROM t").one(Long.class)).isEqualTo(258);
    }
}
