package dev.sluice.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.embedded.FaultProxy.Direction;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** One client's connection through a {@link FaultProxy}, with a thread for each direction. */
final class ProxiedConnection {
    private static final int CHUNK_BYTES = 64 * 1024;

    /** How long the receiver of a cut has to read what was delivered and hang up. */
    private static final int LINGER_SECONDS = 10;

    private final Socket client;
    private final Socket server = new Socket();
    private final Traffic traffic;
    private final Map<Direction, CompletableFuture<Boolean>> stalls = new ConcurrentHashMap<>();
    private volatile boolean cut;

    ProxiedConnection(Socket client, Traffic traffic) {
        this.client = client;
        this.traffic = traffic;
    }

    /** Returns when both directions have ended. */
    void forwardTo(int serverPort) {
        try {
            server.connect(new InetSocketAddress(Endpoint.address(), serverPort));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            Thread replies = Thread.ofVirtual().start(() -> pump(Direction.TO_CLIENT, server, client));
            pump(Direction.TO_SERVER, client, server);
            replies.join();
        } catch (IOException | InterruptedException serverDown) {
            // The client learns of it by the close.
        } finally {
            close();
        }
    }

    void stall(Direction direction) {
        stalls.put(direction, new CompletableFuture<>());
    }

    void resume() {
        stalls.values().forEach(stall -> stall.complete(true));
    }

    void close() {
        cut = true;
        closeQuietly(client);
        closeQuietly(server);
        resume();
    }

    private void pump(Direction direction, Socket from, Socket to) {
        try {
            try {
                copy(direction, from, to);
            } catch (IOException eitherSideGone) {
                // The other direction may still have bytes to deliver, so this one just ends.
            }
            if (!to.isClosed() && !to.isOutputShutdown()) {
                to.shutdownOutput();
            }
        } catch (IOException receiverGone) {
            // There is nobody left to tell.
        }
        if (cut) {
            drain(from);
        }
    }

    private void copy(Direction direction, Socket from, Socket to) throws IOException {
        byte[] chunk = new byte[CHUNK_BYTES];
        var in = from.getInputStream();
        for (int length = in.read(chunk); length >= 0 && !cut; length = in.read(chunk)) {
            Trigger.Strike strike = traffic.inspect(this, direction, chunk, length);
            if (strike == null) {
                send(direction, to, chunk, 0, length);
                continue;
            }
            send(direction, to, chunk, 0, strike.offset());
            switch (strike.fault()) {
                case CUT -> cutOff(from, to);
                case DROP -> drain(from);
                case STALL -> {
                    awaitResume(direction);
                    send(direction, to, chunk, strike.offset(), length - strike.offset());
                }
            }
        }
    }

    private void awaitResume(Direction direction) {
        var stall = stalls.get(direction);
        if (stall != null && !cut) {
            stall.join();
        }
    }

    /**
     * Closing a socket that has unread input resets it, and discards what it has yet to send. So the receiver gets an
     * orderly end first, and the other direction's thread reads its input away until it hangs up.
     */
    private void cutOff(Socket sender, Socket receiver) throws IOException {
        cut = true;
        CompletableFuture.delayedExecutor(LINGER_SECONDS, SECONDS).execute(this::close);
        resume();
        try (sender) {
            receiver.shutdownOutput();
        }
    }

    private void send(Direction direction, Socket to, byte[] chunk, int offset, int length) throws IOException {
        if (to.isClosed()) {
            throw new IOException("The connection was cut");
        }
        traffic.forwarded(direction).addAndGet(length); // First, so that whoever has the bytes finds them counted.
        to.getOutputStream().write(chunk, offset, length);
    }

    private static void drain(Socket socket) {
        try {
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // Then there is nothing more to read.
        }
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }
}
