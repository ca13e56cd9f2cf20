package dev.sluice.client;

import dev.sluice.client.ConnectionException.Kind;
import dev.sluice.client.PacketReader.Data;
import dev.sluice.client.PacketReader.Failure;
import dev.sluice.client.PacketReader.Packet;
import dev.sluice.client.PacketReader.Signal;
import dev.sluice.client.column.Block;
import dev.sluice.client.wire.MalformedDataException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One conversation with a server: a request, then its reply to the end. Any I/O failure closes it. Only {@link #cancel}
 * and {@link #close} may be called by a thread that has not borrowed it.
 */
final class Connection implements AutoCloseable {
    /** The server looks for a Cancel every 100 ms, but not at all inside some functions. */
    private static final Duration DRAIN_LIMIT = Duration.ofMillis(300);

    private final ClientOptions options;
    private final Transport transport;
    private final PacketWriter writer;
    private final PacketReader reader;
    private final ServerVersion version;
    private final long openedAtNanos = System.nanoTime();
    private String queryId = "";
    /** The reply that has not ended yet. */
    private @Nullable Reply reply;

    private volatile @Nullable Alarm drainDeadline;
    private boolean changed;
    private boolean doubtful;

    static Connection open(Endpoint endpoint, ClientOptions options, Cancellation cancellation) {
        Login login = options.login().get();
        var transport = new Transport(endpoint, options.socketTimeout());
        cancellation.stopBy(transport::close);
        Alarm alarm = transport.closeAfter(options.connectTimeout());
        try {
            transport.connect(options.tls());
            return new Connection(transport, options, login);
        } catch (IOException e) {
            ClickHouseException failure = transport.fail(e, false);
            if (!(failure instanceof ConnectionException lost && lost.isTimeout() && transport.hasConnected()))
                throw failure;
            // The HTTP port often says nothing, as it waits for the end of a request line.
            throw new ConnectionException(
                    endpoint + " took the connection but does not answer; is it the native port (usually 9000, or 9440"
                            + " with TLS), and not HTTP?",
                    Kind.TIMED_OUT,
                    false,
                    e);
        } catch (RuntimeException | Error e) {
            transport.close();
            throw e;
        } finally {
            alarm.cancel();
            cancellation.stopBy(null);
        }
    }

    private Connection(Transport transport, ClientOptions options, Login login) throws IOException {
        this.options = options;
        this.transport = transport;
        writer = new PacketWriter(transport.output(), options.compression());
        reader = new PacketReader(transport.input(), options.compression() != null);
        writer.hello(options.database(), login);
        version = reader.hello();
        writer.helloAddendum();
    }

    void start(Request request, Reply into) {
        if (!transport.isOpen())
            throw new ConnectionException("the connection to ClickHouse is closed", Kind.BROKEN, false, null);
        queryId = request.id();
        reply = into;
        changed |= request.text().changesSession();
        try {
            writer.query(request, version);
        } catch (IOException e) {
            throw transport.fail(e, true);
        }
    }

    /** The reply's next block, in the columns of {@code previous}, or null at its end. */
    @Nullable
    Block nextBlock(Block previous) {
        try {
            while (reply != null) {
                Block block = receive(reply, previous);
                if (block != null) return block;
            }
            return null;
        } catch (IOException e) {
            throw transport.fail(e, true);
        }
    }

    /** Sends a block of an insert, which may be empty if it is the last. */
    void send(Block block, boolean last) {
        try {
            // The server answers each block, and stops reading once those answers fill the socket.
            while (reply != null && reader.hasBytes()) receive(reply, Block.EMPTY);
            if (reply == null) throw new MalformedDataException("the insert ended before its rows were sent");
            writer.rows(block, last);
            reply.countSent(block);
        } catch (IOException e) {
            throw transport.fail(e, true);
        }
    }

    private @Nullable Block receive(Reply into, Block previous) throws IOException {
        switch (read(previous, into.listeners())) {
            case Data data -> {
                return data.block();
            }
            case Reply.Note note -> into.take(note);
            case Failure failure -> {
                reply = null;
                doubtful = true; // The server hangs up after some errors.
                throw new ServerException(failure.code(), failure.message(), queryId);
            }
            case Signal signal -> {
                if (signal == Signal.PONG) throw new MalformedDataException("it answers a ping that was not sent");
                if (signal == Signal.END) {
                    into.end();
                    reply = null;
                }
            }
        }
        return null;
    }

    private Packet read(Block previous, Listeners listeners) throws IOException {
        try {
            return reader.next(previous, listeners);
        } catch (RuntimeException e) {
            throw new MalformedDataException(e.toString(), e);
        }
    }

    /** Asks the server to stop a statement whose request is fully sent, and closes the socket unless it does so soon. */
    void cancel() {
        drainDeadline = transport.closeAfter(DRAIN_LIMIT);
        try {
            writer.cancel();
        } catch (IOException e) {
            close();
        }
    }

    /** Whether the reply may have been cut short by {@link #cancel}. */
    boolean isCancelled() {
        return drainDeadline != null;
    }

    /** Drops the rest of a cancelled statement's reply. */
    void drain() {
        if (reply == null || !transport.isOpen()) return;
        reply.mute();
        try {
            for (Block block = Block.EMPTY; block != null; ) block = nextBlock(block);
        } catch (ClickHouseException ignored) {
            // Nobody wants the statement's outcome, and a connection that failed has closed itself.
        }
    }

    /** Makes ready for the next statement, or closes if the server and the client may be out of step. */
    void endStatement() {
        Alarm deadline = drainDeadline;
        if (deadline != null) {
            deadline.cancel();
            drainDeadline = null;
            doubtful = true;
        }
        if (reply != null || reader.hasReadAhead()) close();
    }

    /** Whether an idle connection still works: a server or a proxy may close it at any time. One that does not is closed. */
    boolean answersPing(Cancellation cancellation) {
        cancellation.stopBy(this::close);
        Alarm alarm = transport.closeAfter(options.connectTimeout());
        try {
            writer.ping();
            if (read(Block.EMPTY, Listeners.NONE) != Signal.PONG) close();
        } catch (IOException e) {
            close();
        } finally {
            alarm.cancel();
            cancellation.stopBy(null);
        }
        doubtful = false;
        return transport.isOpen();
    }

    /** Whether the last statement ended in a way after which the server may have hung up. */
    boolean isDoubtful() {
        return doubtful;
    }

    long openedAtNanos() {
        return openedAtNanos;
    }

    boolean isReplying() {
        return reply != null && transport.isOpen();
    }

    /** Whether another caller may have it: it works, and no statement left state on the server's side. */
    boolean isReusable() {
        return transport.isOpen() && reply == null && !changed;
    }

    /** A reply that has not ended stays so: reading on must fail, and not look like its end. */
    @Override
    public void close() {
        transport.close();
    }
}
