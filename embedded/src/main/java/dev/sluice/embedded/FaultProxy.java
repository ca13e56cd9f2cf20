package dev.sluice.embedded;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A TCP proxy on 127.0.0.1 that breaks a connection at a chosen byte.
 *
 * <p>One fault is armed at a time, and strikes once: exactly {@code afterBytes} bytes pass, and the next one does not.
 * Other connections, and later ones, are not affected. All methods are thread-safe.
 */
public final class FaultProxy implements AutoCloseable {
    public enum Direction {
        TO_SERVER,
        TO_CLIENT
    }

    public enum Fault {
        /** Closes both sides, after delivering the bytes before the chosen one. */
        CUT,
        /** Holds this direction of the connection, its close included, until {@link FaultProxy#resume()}. */
        STALL,
        /** Silently discards the remaining bytes in this direction of the connection. A close still gets through. */
        DROP
    }

    private final ServerSocket listener;
    private final int serverPort;
    private final CompletableFuture<Boolean> stoppedAccepting = new CompletableFuture<>();
    private final Traffic traffic = new Traffic();
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();

    private FaultProxy(ServerSocket listener, int serverPort) {
        this.listener = listener;
        this.serverPort = serverPort;
    }

    /** Listens on a free port, and forwards to this port of 127.0.0.1. */
    public static FaultProxy to(int port) {
        try {
            var proxy = new FaultProxy(new ServerSocket(0, 1024, Endpoint.address()), port);
            Thread.ofVirtual().name("fault-proxy").start(proxy::acceptUntilClosed);
            return proxy;
        } catch (IOException e) {
            throw new EngineException("Cannot open a port for the proxy: " + e, e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Arms a fault. Bytes count from now, over all connections; the one that carries the chosen byte suffers. */
    public void inject(Fault fault, Direction direction, long afterBytes) {
        traffic.arm(new Trigger(null, fault, direction, afterBytes));
    }

    /**
     * Arms a fault for the next connection that sends this text (in UTF-8) to the server. Only that connection's bytes
     * count: towards the server from the text's first byte, towards the client from when the text is seen.
     *
     * <p>If the text arrives in pieces and the chosen byte was in an earlier one, the fault strikes at the last piece.
     */
    public void injectAfter(String text, Fault fault, Direction direction, long afterBytes) {
        traffic.arm(new Trigger(text, fault, direction, afterBytes));
    }

    /** Whether the fault that was injected last has struck. */
    public boolean fired() {
        return traffic.fired();
    }

    /** Disarms a fault that has not struck yet. */
    public void clear() {
        traffic.disarm();
    }

    /** Lets all stalled connections go on, with nothing lost. */
    public void resume() {
        connections.forEach(ProxiedConnection::resume);
    }

    /** Closes all open connections. New ones are still accepted. */
    public void cutAll() {
        connections.forEach(ProxiedConnection::close);
    }

    /** The bytes forwarded in this direction since the proxy started. */
    public long bytes(Direction direction) {
        return traffic.forwarded(direction).get();
    }

    @Override
    public void close() {
        ProxiedConnection.closeQuietly(listener);
        stoppedAccepting.join(); // The port stays open until the thread has left accept().
        cutAll();
    }

    private void acceptUntilClosed() {
        try {
            while (true) {
                Socket client = listener.accept();
                var connection = new ProxiedConnection(client, traffic);
                connections.add(connection);
                if (listener.isClosed()) {
                    connection.close(); // close() may have run just before the line above.
                }
                Thread.ofVirtual().start(() -> {
                    connection.forwardTo(serverPort);
                    connections.remove(connection);
                });
            }
        } catch (IOException closed) {
            stoppedAccepting.complete(true);
            close();
        }
    }
}
