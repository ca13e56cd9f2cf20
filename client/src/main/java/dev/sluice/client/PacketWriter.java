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
    /** The empty block, which ends every query and every insert. */
    private final byte[] endOfBlocks;
    /** The part that is the same in every query. */
    private final byte[] clientInfo;

    PacketWriter(OutputStream stream, @Nullable FrameCodec compression) throws IOException {
        out = new WireOutput(stream);
        blocks = compression == null ? out : new WireOutput(new FrameOutput(out, compression));
        compressed = compression != null;
        block("", Block.EMPTY);
        endOfBlocks = out.takeBuffered();
        clientInfo();
        clientInfo = out.takeBuffered();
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

    void query(Request request, ServerVersion server) throws IOException {
        out.writeVarUInt(QUERY);
        out.writeString(request.id());
        out.write(clientInfo, 0, clientInfo.length);
        restOfClientInfo(request.trace());
        if (request.quiet() && server.canOmitProfileEvents()) namedValue("send_profile_events", "0", IMPORTANT);
        namedValues(request.settings(), IMPORTANT);
        out.writeString(""); // The secret between servers.
        out.writeVarUInt(STAGE_COMPLETE);
        out.writeVarUInt(compressed ? 1 : 0);
        out.writeString(request.text().sql());
        namedValues(request.parameters(), CUSTOM);
        for (var table : request.tables().entrySet()) block(table.getKey(), table.getValue());
        rows(Block.EMPTY, true);
    }

    /** The last block and the end go in one write, which wakes the server once. */
    void rows(Block block, boolean last) throws IOException {
        if (block.rows() > 0) block("", block);
        if (last) out.write(endOfBlocks, 0, endOfBlocks.length);
        out.flush();
    }

    private void block(String table, Block block) throws IOException {
        out.writeVarUInt(DATA);
        out.writeString(table);
        NativeFormat.write(blocks, block);
        if (compressed) blocks.flush();
    }

    private void clientInfo() throws IOException {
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
    }

    private void restOfClientInfo(@Nullable TraceContext trace) throws IOException {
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
        for (var entry : values.entrySet()) namedValue(entry.getKey(), entry.getValue(), flags);
        out.writeString("");
    }

    private void namedValue(String name, String value, int flags) throws IOException {
        out.writeString(name);
        out.writeVarUInt(flags);
        out.writeString(flags == CUSTOM ? Sql.string(value) : value);
    }
}
