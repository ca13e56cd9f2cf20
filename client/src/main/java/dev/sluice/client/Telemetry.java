package dev.sluice.client;

import dev.sluice.client.ServerLog.Level;
import dev.sluice.client.column.Block;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The blocks of Log and ProfileEvents packets, which have a few plain columns. */
final class Telemetry {
    /** By the server's priority, from 1. It has more of them than a client can ask for. */
    private static final List<Level> LEVELS = List.of(
            Level.FATAL,
            Level.FATAL,
            Level.ERROR,
            Level.WARNING,
            Level.INFORMATION,
            Level.INFORMATION,
            Level.DEBUG,
            Level.TRACE);

    private Telemetry() {}

    /** Passes over a packet's body without making columns. Every statement gets one of several kilobytes. */
    static void skip(WireInput in) throws IOException {
        in.skipStrings(1); // A temporary table's name.
        NativeFormat.skipBlockInfo(in);
        int columns = WireInput.bounded(in.readVarUInt(), Integer.MAX_VALUE, "a block's column count");
        int rows = WireInput.bounded(in.readVarUInt(), Integer.MAX_VALUE, "a block's row count");
        for (int column = 0; column < columns; column++) {
            in.skipStrings(1);
            String type = in.readString();
            if (in.readByte() != 0) throw new MalformedDataException("a column's serialization was not agreed");
            if (type.equals("String")) in.skipStrings(rows);
            else in.skip((long) rows * width(type));
        }
    }

    private static int width(String type) throws MalformedDataException {
        if (type.startsWith("Enum8(")) return 1;
        return switch (type) {
            case "Int8" -> 1;
            case "DateTime", "UInt32" -> 4;
            case "Int64", "UInt64" -> 8;
            default -> throw new MalformedDataException("a log line or profile event has a column of an unknown type");
        };
    }

    static List<ServerLog> logs(Block block) throws MalformedDataException {
        List<ServerLog> logs = new ArrayList<>();
        for (int row = 0; row < block.rows(); row++) {
            int micros =
                    value(block, "event_time_microseconds", row, Number.class).intValue();
            long priority = value(block, "priority", row, Number.class).longValue();
            logs.add(new ServerLog(
                    value(block, "event_time", row, Instant.class).plusNanos(1000L * micros),
                    value(block, "host_name", row, String.class),
                    value(block, "query_id", row, String.class),
                    value(block, "thread_id", row, Number.class).longValue(),
                    LEVELS.get(Math.clamp(priority, 1, LEVELS.size()) - 1),
                    value(block, "source", row, String.class),
                    value(block, "text", row, String.class)));
        }
        return logs;
    }

    static List<ProfileEvent> profileEvents(Block block) throws MalformedDataException {
        List<ProfileEvent> events = new ArrayList<>();
        for (int row = 0; row < block.rows(); row++) {
            events.add(new ProfileEvent(
                    value(block, "current_time", row, Instant.class),
                    value(block, "host_name", row, String.class),
                    value(block, "thread_id", row, Number.class).longValue(),
                    value(block, "name", row, String.class),
                    value(block, "value", row, Number.class).longValue(),
                    value(block, "type", row, String.class).equals("gauge")));
        }
        return events;
    }

    private static <T> T value(Block block, String name, int row, Class<T> type) throws MalformedDataException {
        try {
            Object value = block.column(name).get(row);
            if (type.isInstance(value)) return type.cast(value);
        } catch (IllegalArgumentException | ProtocolException e) {
            throw new MalformedDataException("a log line or profile event: " + e.getMessage(), e);
        }
        throw new MalformedDataException("the " + name + " of a log line or profile event has the wrong type");
    }
}
