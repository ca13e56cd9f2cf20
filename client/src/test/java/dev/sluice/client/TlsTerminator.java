package dev.sluice.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;

/** Takes TLS on 127.0.0.1, and passes the plain bytes to another port there. */
final class TlsTerminator implements AutoCloseable {
    private final InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    private final SSLServerSocket listener;
    private final Queue<SSLSocket> clients = new ConcurrentLinkedQueue<>();

    TlsTerminator(SSLContext context, boolean mutual, int serverPort) throws IOException {
        listener = (SSLServerSocket) context.getServerSocketFactory().createServerSocket(0, 50, loopback);
        listener.setNeedClientAuth(mutual);
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    var client = (SSLSocket) listener.accept();
                    clients.add(client);
                    var server = new Socket(loopback, serverPort);
                    Thread.startVirtualThread(() -> pass(client, server));
                    Thread.startVirtualThread(() -> pass(server, client));
                }
            } catch (IOException ignored) {
                // The listener is closed.
            }
        });
    }

    private static void pass(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ignored) {
            // The client sees its connection end.
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Sends every client a record that carries no data. */
    void updateKeys() throws IOException {
        for (SSLSocket client : clients) client.startHandshake();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
