package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.TimeZones;
import dev.sluice.client.wire.FrameInput;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.OptionalLong;

/** The packets that the server sends. */
final class PacketReader {
    private static final int HELLO = 0;
    private static final int DATA = 1;
    private static final int EXCEPTION = 2;
    private static final int PROGRESS = 3;
    private static final int PONG = 4;
    private static final int END_OF_STREAM = 5;
    private static final int PROFILE_INFO = 6;
    private static final int TOTALS = 7;
    private static final int EXTREMES = 8;
    private static final int LOG = 10;
    private static final int TABLE_COLUMNS = 11;
    private static final int PROFILE_EVENTS = 14;

    sealed interface Packet permits Data, Failure, Signal, Reply.Note {}

    record Data(Block block) implements Packet {}

    record Failure(int code, String message) implements Packet {}

    enum Signal implements Packet {
        END,
        PONG,
        OTHER
    }

    private final WireInput in;
    private final WireInput blocks;
    private ZoneId serverZone = ZoneOffset.UTC;

    PacketReader(InputStream stream, boolean compressed) {
        in = new WireInput(stream);
        blocks = compressed ? new WireInput(new FrameInput(in)) : in;
    }

    /** Reads the answer to the client's Hello. */
    ServerVersion hello() throws IOException {
        long type = in.readVarUInt();
        if (type == EXCEPTION) {
            Failure failure = failure();
            throw new ServerException(failure.code(), failure.message(), "");
        }
        if (type == 'H')
            throw new MalformedDataException("this port speaks HTTP; the native protocol is usually on 9000");
        if (type != HELLO) throw new MalformedDataException("this port does not speak ClickHouse's native protocol");
        in.readString(); // The product's name.
        var version = new ServerVersion(in.readVarUInt(), in.readVarUInt());
        if (in.readVarUInt() < PacketWriter.REVISION)
            throw new MalformedDataException("version " + version + " is too old");
        try {
            serverZone = TimeZones.of(in.readString());
        } catch (IllegalArgumentException e) {
            throw new MalformedDataException("the server's own zone: " + e.getMessage(), e);
        }
        in.readString(); // The display name and the patch version.
        in.readVarUInt();
        return version;
    }

    /** Reads a packet. A block of rows goes into the columns of {@code previous}. */
    Packet next(Block previous, Listeners listeners) throws IOException {
        int type = WireInput.bounded(in.readVarUInt(), 0x7f, "a packet's type");
        switch (type) {
            case DATA -> {
                return new Data(block(blocks, previous));
            }
            case EXCEPTION -> {
                return failure();
            }
            case END_OF_STREAM -> {
                return Signal.END;
            }
            case PONG -> {
                return Signal.PONG;
            }
            case TOTALS -> {
                return new Reply.Totals(block(blocks, Block.EMPTY));
            }
            case EXTREMES -> {
                return new Reply.Extremes(block(blocks, Block.EMPTY));
            }
            case PROGRESS -> {
                return progress();
            }
            case PROFILE_INFO -> {
                return profileInfo();
            }
            case LOG -> {
                if (listeners.logs() != null) return new Reply.Logs(Telemetry.logs(block(in, Block.EMPTY)));
                Telemetry.skip(in);
            }
            case PROFILE_EVENTS -> {
                if (listeners.profileEvents() != null)
                    return new Reply.ProfileEvents(Telemetry.profileEvents(block(in, Block.EMPTY)));
                Telemetry.skip(in);
            }
            case TABLE_COLUMNS -> {
                in.skipStrings(1); // A temporary table's name.
                return new Reply.TableColumns(in.readString());
            }
            default -> throw new MalformedDataException("unknown packet type " + type);
        }
        return Signal.OTHER;
    }

    boolean hasBytes() throws IOException {
        return in.hasBytes();
    }

    /** Whether bytes have been taken from the socket that no packet has used. */
    boolean hasReadAhead() {
        return in.hasBuffered();
    }

    private Packet progress() throws IOException {
        long readRows = in.readVarUInt();
        long readBytes = in.readVarUInt();
        long rowsToRead = in.readVarUInt();
        long writtenRows = in.readVarUInt();
        long writtenBytes = in.readVarUInt();
        Duration elapsed = Duration.ofNanos(in.readVarUInt());
        return new Reply.Progress(
                new Summary(readRows, readBytes, writtenRows, writtenBytes, rowsToRead, OptionalLong.empty(), elapsed));
    }

    private Packet profileInfo() throws IOException {
        for (int field = 0; field < 3; field++) in.readVarUInt(); // The result's rows, blocks and bytes.
        boolean limited = in.readByte() != 0;
        long rowsBeforeLimit = in.readVarUInt();
        in.readByte(); // An obsolete flag.
        if (!limited) return Signal.OTHER;
        return new Reply.Progress(new Summary(0, 0, 0, 0, 0, OptionalLong.of(rowsBeforeLimit), Duration.ZERO));
    }

    private Block block(WireInput from, Block previous) throws IOException {
        in.skipStrings(1); // A temporary table's name.
        Block block = NativeFormat.read(from, previous, serverZone);
        if (from != in && from.hasBytes()) throw new MalformedDataException("a frame goes on after its block");
        return block;
    }

    private Failure failure() throws IOException {
        int code = in.readInt32();
        String exceptionClass = in.readString();
        String message = in.readString();
        in.readString(); // The stack trace, and an obsolete flag.
        in.readByte();
        String prefix = exceptionClass + ": ";
        return new Failure(code, (message.startsWith(prefix) ? message.substring(prefix.length()) : message).strip());
    }
}
