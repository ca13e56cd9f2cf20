package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.NativeFormat;
import dev.sluice.client.column.TimeZones;
import dev.sluice.client.wire.FrameInput;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The packets that the server sends. Those that only report progress are read and dropped. */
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

    sealed interface Packet {}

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
    private Block telemetry = Block.EMPTY;

    PacketReader(InputStream stream, boolean compressed) {
        in = new WireInput(stream);
        blocks = compressed ? new WireInput(new FrameInput(in)) : in;
    }

    /** Reads the answer to the client's Hello. */
    void hello() throws IOException {
        long type = in.readVarUInt();
        if (type == EXCEPTION) {
            Failure failure = failure();
            throw new ServerException(failure.code(), failure.message(), "");
        }
        if (type == 'H')
            throw new MalformedDataException("this port speaks HTTP; the native protocol is usually on 9000");
        if (type != HELLO) throw new MalformedDataException("this port does not speak ClickHouse's native protocol");
        in.readString(); // The product's name.
        String version = in.readVarUInt() + "." + in.readVarUInt();
        if (in.readVarUInt() < PacketWriter.REVISION)
            throw new MalformedDataException("version " + version + " is too old");
        serverZone = TimeZones.of(in.readString());
        in.readString(); // The display name and the patch version.
        in.readVarUInt();
    }

    /** Reads a packet. A block of rows goes into the columns of {@code previous}. */
    Packet next(Block previous) throws IOException {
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
            case TOTALS, EXTREMES -> block(blocks, Block.EMPTY);
            case LOG, PROFILE_EVENTS -> telemetry = block(in, telemetry);
            case PROGRESS, PROFILE_INFO -> {
                // Each has six fields, and a Bool reads as a variable-length integer.
                for (int field = 0; field < 6; field++) in.readVarUInt();
            }
            case TABLE_COLUMNS -> {
                in.readString();
                in.readString();
            }
            default -> throw new MalformedDataException("unknown packet type " + type);
        }
        return Signal.OTHER;
    }

    boolean hasBytes() throws IOException {
        return in.hasBytes();
    }

    private Block block(WireInput from, Block previous) throws IOException {
        in.readString(); // A temporary table's name.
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
