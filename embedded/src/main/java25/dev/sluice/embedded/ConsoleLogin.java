package dev.sluice.embedded;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets the library's own console log in, and nobody else in the same way.
 *
 * <p>The console always logs in as {@code default} with an empty password, and users cannot be changed afterwards. So
 * that user has a second way in besides its password: an HTTP authenticator that says yes exactly once. The console
 * uses that up before it can open a port. The authenticator then stays bound, so that no other program can take its
 * place.
 */
final class ConsoleLogin {
    private ConsoleLogin() {}

    /** Returns the authenticator's address, whose secret path keeps others from spending the one yes. */
    static URI serve() throws IOException {
        String path = "/" + ServerFiles.randomSecret();
        var used = new AtomicBoolean();
        var server = HttpServer.create(new InetSocketAddress(Endpoint.address(), 0), 0, path, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(used.getAndSet(true) ? 403 : 200, -1);
            }
        });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return URI.create("http://" + Endpoint.HOST + ":" + server.getAddress().getPort() + path);
    }
}
