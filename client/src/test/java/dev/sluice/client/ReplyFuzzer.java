package dev.sluice.client;

import dev.sluice.client.PacketReader.Data;
import dev.sluice.client.PacketReader.Failure;
import dev.sluice.client.PacketReader.Packet;
import dev.sluice.client.PacketReader.Signal;
import dev.sluice.client.column.Block;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Jazzer's target: all that a server sends on a connection. It sits below the guard that turns any exception into a
 * ProtocolException, so any other unchecked exception is a finding.
 */
public final class ReplyFuzzer {
    static final int COMPRESSED = 1;
    static final int LISTENING = 2;

    private ReplyFuzzer() {}

    /** The first byte holds the flags. */
    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) return;
        try {
            var reader = reader(new ByteArrayInputStream(input, 1, input.length), input[0]);
            reader.hello();
            readToEnd(reader, input[0]);
        } catch (IOException | ProtocolException | ServerException expected) {
            // The client reports the first as a ProtocolException or a ConnectionException. The second comes from
            // fetching a value, and the third is a refused login.
        }
    }

    static PacketReader reader(InputStream bytes, int flags) {
        return new PacketReader(bytes, (flags & COMPRESSED) != 0);
    }

    static Listeners listeners(int flags) {
        return (flags & LISTENING) == 0 ? Listeners.NONE : new Listeners(unused -> {}, unused -> {}, unused -> {});
    }

    static void readToEnd(PacketReader reader, int flags) throws IOException {
        var reply = new Reply(listeners(flags));
        Block block = Block.EMPTY;
        while (true) {
            Packet packet = reader.next(block, reply.listeners());
            if (packet == Signal.END || packet instanceof Failure) return;
            if (packet instanceof Reply.Note note) reply.take(note);
            if (packet instanceof Data data) block = data.block();
            if (packet instanceof Data) readValues(block);
        }
    }

    private static void readValues(Block block) {
        for (var column : block.columns()) {
            for (int row = 0; row < block.rows(); row++) column.get(row);
        }
    }
}
