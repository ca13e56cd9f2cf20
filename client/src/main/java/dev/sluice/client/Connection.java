package dev.sluice.client;

import dev.sluice.client.PacketReader.Data;
import dev.sluice.client.PacketReader.Failure;
import dev.sluice.client.PacketReader.Signal;
import dev.sluice.client.column.Block;
import dev.sluice.client.wire.MalformedDataException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One conversation with a server: a request, then its reply to the end. Any I/O failure closes it. */
final class Connection implements AutoCloseable {
    private final ClientOptions options;
    private final Transport transport;
    private final PacketWriter writer;
    private final PacketReader reader;
    private String queryId = "";
    private boolean replying;
    private boolean changed;

    static Connection open(Endpoint endpoint, ClientOptions options) {
        var transport = new Transport(endpoint);
        Alarm alarm = transport.closeAfter(options.connectTimeout());
        try {
            transport.connect(options);
            return new Connection(transport, options);
        } catch (IOException e) {
            ClickHouseException failure = transport.fail(e);
            if (!(failure instanceof ConnectionException lost && lost.isTimeout() && transport.hasConnected()))
                throw failure;
            // The HTTP port often says nothing, as it waits for the end of a request line.
            throw new ConnectionException(
                    endpoint
                            + " took the connection but does not answer; is it the native port (usually 9000), and not HTTP?",
                    true,
                    e);
        } catch (RuntimeException e) {
            transport.close();
            throw e;
        } finally {
            alarm.cancel();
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
        Alarm alarm = transport.closeAfter(options.socketTimeout());
        try {
            writer.query(request);
        } catch (IOException e) {
            throw transport.fail(e);
        } finally {
            alarm.cancel();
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
        Alarm alarm = transport.closeAfter(options.socketTimeout());
        try {
            // The server answers each block, and stops reading once those answers fill the socket.
            while (replying && reader.hasBytes()) receive(Block.EMPTY);
            if (!replying) throw new MalformedDataException("the insert ended before its rows were sent");
            writer.data(block);
        } catch (IOException e) {
            throw transport.fail(e);
        } finally {
            alarm.cancel();
        }
    }

    private @Nullable Block receive(Block previous) throws IOException {
        switch (reader.next(previous)) {
            case Data data -> {
                return data.block();
            }
            case Failure failure -> {
                replying = false;
                throw new ServerException(failure.code(), failure.message(), queryId);
            }
            case Signal signal -> {
                if (signal == Signal.END) replying = false;
            }
        }
        return null;
    }

    /** Whether an idle connection still works: a server or a proxy may close it at any time. One that does not is closed. */
    boolean isAlive() {
        Alarm alarm = transport.closeAfter(options.connectTimeout());
        try {
            writer.ping();
            if (reader.next(Block.EMPTY) != Signal.PONG) close();
        } catch (IOException e) {
            close();
        } finally {
            alarm.cancel();
        }
        return transport.isOpen();
    }

    Alarm closeAfter(Duration limit) {
        return transport.closeAfter(limit);
    }

    /** Notes that a statement left state on the server's side, which no other caller may inherit. */
    void markChanged() {
        changed = true;
    }

    boolean isReplying() {
        return replying && transport.isOpen();
    }

    boolean isReusable() {
        return transport.isOpen() && !replying && !changed;
    }

    /** A reply that has not ended stays so: reading on must fail, and not look like its end. */
    @Override
    public void close() {
        transport.close();
    }
}
