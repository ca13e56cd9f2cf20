package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.FrameCodec;
import dev.sluice.client.wire.FrameOutput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The packets that the client sends. Their fields are positional, and are those of {@link #REVISION}. */
final class PacketWriter {
    /** The one revision spoken. Every server since 22.10 accepts it, and sends no sparse columns under it. */
    static final int REVISION = 54460;

    private static final int HELLO = 0;
    private static final int QUERY = 1;
    private static final int DATA = 2;
    private static final int CANCEL = 3;
    private static final int PING = 4;

    private static final String CLIENT_NAME = "Sluice";
    private static final int STAGE_COMPLETE = 2;
    /** Without this flag the server ignores a setting that it does not know. */
    private static final int IMPORTANT = 1;

    private static final int CUSTOM = 2;

    private final WireOutput out;
    private final WireOutput blocks;
    private final boolean compressed;

    PacketWriter(OutputStream stream, @Nullable FrameCodec compression) {
        out = new WireOutput(stream);
        blocks = compression == null ? out : new WireOutput(new FrameOutput(out, compression));
        compressed = compression != null;
    }

    void hello(String database, Login login) throws IOException {
        out.writeVarUInt(HELLO);
        clientVersion();
        out.writeString(database);
        out.writeString(login.user());
        out.writeString(login.secret());
        out.flush();
    }

    void helloAddendum() throws IOException {
        out.writeString(""); // The quota key.
        out.flush();
    }

    void ping() throws IOException {
        out.writeVarUInt(PING);
        out.flush();
    }

    void cancel() throws IOException {
        out.writeVarUInt(CANCEL);
        out.flush();
    }

    void query(Request request) throws IOException {
        out.writeVarUInt(QUERY);
        out.writeString(request.id());
        clientInfo(request.trace());
        namedValues(request.settings(), IMPORTANT);
        out.writeString(""); // The secret between servers.
        out.writeVarUInt(STAGE_COMPLETE);
        out.writeVarUInt(compressed ? 1 : 0);
        out.writeString(request.text().sql());
        namedValues(request.parameters(), CUSTOM);
        for (var table : request.tables().entrySet()) block(table.getKey(), table.getValue());
        data(Block.EMPTY);
    }

    void data(Block block) throws IOException {
        block("", block);
        out.flush();
    }

    private void block(String table, Block block) throws IOException {
        out.writeVarUInt(DATA);
        out.writeString(table);
        NativeFormat.write(blocks, block);
        if (compressed) blocks.flush();
    }

    private void clientInfo(@Nullable TraceContext trace) throws IOException {
        out.writeByte(1); // An initial query.
        out.writeString(""); // Its user, id, address and start time are the server's to fill.
        out.writeString("");
        out.writeString("0.0.0.0:0");
        out.writeInt64(0);
        out.writeByte(1); // Over TCP.
        out.writeString(""); // The system's user and host name.
        out.writeString("");
        clientVersion();
        out.writeString(""); // The quota key.
        out.writeVarUInt(0); // The depth of a distributed query.
        out.writeVarUInt(0); // The patch version.
        out.writeByte(trace == null ? 0 : 1);
        if (trace != null) {
            out.writeInt64(trace.traceIdHigh());
            out.writeInt64(trace.traceIdLow());
            out.writeInt64(trace.spanId());
            out.writeString(trace.state());
            out.writeByte(trace.flags());
        }
        for (int field = 0; field < 3; field++) out.writeVarUInt(0); // No parallel replicas.
    }

    private void clientVersion() throws IOException {
        out.writeString(CLIENT_NAME);
        out.writeVarUInt(0);
        out.writeVarUInt(1);
        out.writeVarUInt(REVISION);
    }

    private void namedValues(Map<String, String> values, int flags) throws IOException {
        for (var entry : values.entrySet()) {
            out.writeString(entry.getKey());
            out.writeVarUInt(flags);
            out.writeString(flags == CUSTOM ? Sql.string(entry.getValue()) : entry.getValue());
        }
        out.writeString("");
    }
}
