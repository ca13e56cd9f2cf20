package dev.sluice.client;

import dev.sluice.client.wire.MalformedDataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A socket, and the deadlines that close it. Closing is the only way to end a write that the peer does not take. */
final class Transport implements AutoCloseable {
    private final Endpoint endpoint;
    private final Socket tcp = new Socket();
    private Socket stream = tcp;
    private volatile @Nullable Duration expiredAfter;

    Transport(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    void connect(ClientOptions options) throws IOException {
        tcp.setTcpNoDelay(true);
        tcp.setKeepAlive(true);
        tcp.setSoTimeout((int) options.socketTimeout().toMillis());
        tcp.connect(new InetSocketAddress(endpoint.host(), endpoint.port()));
        if (!options.tls()) return;
        var tls = (SSLSocket) ((SSLSocketFactory) SSLSocketFactory.getDefault())
                .createSocket(tcp, endpoint.host(), endpoint.port(), true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        stream = tls;
    }

    InputStream input() throws IOException {
        return stream.getInputStream();
    }

    OutputStream output() throws IOException {
        return stream.getOutputStream();
    }

    /** Closes the socket after {@code limit}, unless the returned alarm is cancelled first. */
    Alarm closeAfter(Duration limit) {
        return new Alarm(limit, () -> {
            expiredAfter = limit;
            close();
        });
    }

    /** Closes the socket, whose state is now unknown, and says what happened. */
    ClickHouseException fail(IOException cause) {
        close();
        String server = "ClickHouse at " + endpoint;
        if (cause instanceof MalformedDataException)
            return new ProtocolException("cannot read the reply of " + server + ": " + cause.getMessage(), cause);
        Duration limit = expiredAfter;
        if (limit != null)
            return new ConnectionException(server + " did not finish within " + limit.toMillis() + " ms", true, cause);
        String what = hasConnected() ? "lost the connection to " : "cannot connect to ";
        String why = cause instanceof UnknownHostException ? "unknown host" : cause.getMessage();
        return new ConnectionException(what + server + ": " + why, cause instanceof SocketTimeoutException, cause);
    }

    boolean hasConnected() {
        return tcp.isConnected();
    }

    boolean isOpen() {
        return !tcp.isClosed();
    }

    @Override
    public void close() {
        try {
            tcp.close();
        } catch (IOException ignored) {
            // The socket is gone either way.
        }
    }
}
