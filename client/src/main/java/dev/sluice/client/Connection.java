package dev.sluice.client;

import dev.sluice.client.PacketReader.Data;
import dev.sluice.client.PacketReader.Failure;
import dev.sluice.client.PacketReader.Signal;
import dev.sluice.client.column.Block;
import dev.sluice.client.wire.MalformedDataException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One conversation with a server: a request, then its reply to the end. Any I/O failure closes it. */
final class Connection implements AutoCloseable {
    /** A server or a proxy may close a quiet socket unnoticed, so one that sat longer is pinged first. */
    private static final long TRUSTED_IDLE_NANOS = Duration.ofMillis(250).toNanos();

    private final ClientOptions options;
    private final Transport transport;
    private final PacketWriter writer;
    private final PacketReader reader;
    private String queryId = "";
    private boolean replying;
    private boolean changed;
    private long trustedUntil;

    static Connection open(Endpoint endpoint, ClientOptions options) {
        var transport = new Transport(endpoint);
        Future<?> alarm = transport.closeAfter(options.connectTimeout());
        try {
            transport.connect(options);
            return new Connection(transport, options);
        } catch (IOException e) {
            throw transport.fail(e);
        } catch (RuntimeException e) {
            transport.close();
            throw e;
        } finally {
            alarm.cancel(false);
        }
    }

    private Connection(Transport transport, ClientOptions options) throws IOException {
        this.options = options;
        this.transport = transport;
        writer = new PacketWriter(transport.output(), options.compression());
        reader = new PacketReader(transport.input(), options.compression() != null);
        writer.hello(options);
        reader.hello();
        writer.helloAddendum();
    }

    void start(Request request) {
        queryId = request.id();
        replying = true;
        try {
            writer.query(request);
        } catch (IOException e) {
            throw transport.fail(e);
        }
    }

    /** The reply's next block, in the columns of {@code previous}, or null at its end. */
    @Nullable
    Block nextBlock(Block previous) {
        try {
            while (replying) {
                Block block = receive(previous);
                if (block != null) return block;
            }
            return null;
        } catch (IOException e) {
            throw transport.fail(e);
        }
    }

    /** Sends a block of an insert. */
    void send(Block block) {
        Future<?> alarm = transport.closeAfter(options.socketTimeout());
        try {
            // The server answers each block, and stops reading once those answers fill the socket.
            while (replying && reader.hasBytes()) receive(Block.EMPTY);
            if (!replying) throw new MalformedDataException("the insert ended before its rows were sent");
            writer.data(block);
        } catch (IOException e) {
            throw transport.fail(e);
        } finally {
            alarm.cancel(false);
        }
    }

    private @Nullable Block receive(Block previous) throws IOException {
        switch (reader.next(previous)) {
            case Data data -> {
                return data.block();
            }
            case Failure failure -> {
                // The server closes the connection after some errors, so it must answer a ping before its next use.
                endReply(0);
                throw new ServerException(failure.code(), failure.message(), queryId);
            }
            case Signal signal -> {
                if (signal == Signal.END) endReply(TRUSTED_IDLE_NANOS);
            }
        }
        return null;
    }

    private void endReply(long trustedNanos) {
        replying = false;
        trustedUntil = System.nanoTime() + trustedNanos;
    }

    /** Whether an idle connection still works. One that does not is closed. */
    boolean isAlive() {
        if (System.nanoTime() - trustedUntil < 0) return transport.isOpen();
        Future<?> alarm = transport.closeAfter(options.connectTimeout());
        try {
            writer.ping();
            if (reader.next(Block.EMPTY) != Signal.PONG) close();
        } catch (IOException e) {
            close();
        } finally {
            alarm.cancel(false);
        }
        return transport.isOpen();
    }

    Future<?> closeAfter(Duration limit) {
        return transport.closeAfter(limit);
    }

    /** Notes that a statement left state on the server's side, which no other caller may inherit. */
    void markChanged() {
        changed = true;
    }

    boolean isReplying() {
        return replying;
    }

    boolean isReusable() {
        return transport.isOpen() && !replying && !changed;
    }

    @Override
    public void close() {
        replying = false;
        transport.close();
    }
}
