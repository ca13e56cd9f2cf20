package dev.sluice.client;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.ConnectionException.Kind;
import dev.sluice.client.wire.MalformedDataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A socket, and the deadlines that close it. Closing is the only way to end a write that the peer does not take. It is
 * a channel's socket, because an interrupt then ends a wait on a platform thread too.
 */
final class Transport implements AutoCloseable {
    private final Endpoint endpoint;
    private final SocketChannel channel;
    private final FutureTask<InetAddress> address;
    private final Watchdog watchdog;
    private InputStream input = InputStream.nullInputStream();
    private OutputStream output = OutputStream.nullOutputStream();
    private boolean connected;
    private volatile @Nullable Duration expiredAfter;

    Transport(Endpoint endpoint, Duration silenceLimit) {
        this(endpoint, silenceLimit, () -> InetAddress.getByName(endpoint.host()));
    }

    Transport(Endpoint endpoint, Duration silenceLimit, Callable<InetAddress> resolver) {
        this.endpoint = endpoint;
        address = new FutureTask<>(resolver);
        try {
            channel = SocketChannel.open();
        } catch (IOException e) {
            throw new ConnectionException("cannot open a socket: " + e.getMessage(), Kind.BROKEN, false, e);
        }
        watchdog = new Watchdog(silenceLimit, () -> expire(silenceLimit));
    }

    void connect(@Nullable Tls tls) throws IOException {
        Socket tcp = channel.socket();
        tcp.setTcpNoDelay(true);
        tcp.setKeepAlive(true);
        tcp.connect(new InetSocketAddress(lookUp(), endpoint.port()));
        connected = true;
        Socket stream = tls == null ? tcp : tls.handshake(tcp, endpoint);
        input = watchdog.watch(tls == null ? tcp.getInputStream() : new TlsInput(stream, tcp));
        output = watchdog.watch(stream.getOutputStream());
        watchdog.start();
    }

    /** The JDK's look-up holds its thread, even a carrier, and heeds no interrupt, so it gets a thread of its own. */
    private InetAddress lookUp() throws IOException {
        Thread.ofPlatform().daemon().name("clickhouse-lookup").start(address);
        try {
            return address.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (CancellationException e) {
            throw new ClosedChannelException();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    InputStream input() {
        return input;
    }

    OutputStream output() {
        return output;
    }

    /** Closes the socket after {@code limit}, unless the returned alarm is cancelled first. */
    Alarm closeAfter(Duration limit) {
        return new Alarm(limit, () -> expire(limit));
    }

    private void expire(Duration limit) {
        expiredAfter = limit;
        close();
    }

    /** Closes the socket, whose state is now unknown, and says what happened. */
    ClickHouseException fail(IOException cause, boolean sent) {
        close();
        String server = "ClickHouse at " + endpoint;
        if (cause instanceof MalformedDataException)
            return new ProtocolException("cannot read the reply of " + server + ": " + cause.getMessage(), sent, cause);
        if (Thread.currentThread().isInterrupted())
            return new ConnectionException("interrupted while waiting for " + server, Kind.CANCELLED, sent, cause);
        Duration limit = expiredAfter;
        if (limit != null) {
            return new ConnectionException(
                    server + " did not answer within " + limit.toMillis() + " ms", Kind.TIMED_OUT, sent, cause);
        }
        String what = sent ? "lost the connection to " : "cannot connect to ";
        return new ConnectionException(what + server + ": " + reason(cause), Kind.BROKEN, sent, cause);
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case UnknownHostException unused -> "unknown host";
            case ClosedChannelException unused -> "the connection is closed";
            default -> requireNonNullElse(cause.getMessage(), cause.toString());
        };
    }

    boolean hasConnected() {
        return connected;
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /** May be called from any thread. */
    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException ignored) {
            // The socket is gone either way.
        }
        address.cancel(false);
        watchdog.stop();
    }
}
