package dev.sluice.client;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.wire.FrameCodec;
import dev.sluice.client.wire.FrameOutput;
import dev.sluice.client.wire.WireOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Replies that the real server cannot be made to send. */
class ScriptedReplyTest {
    private static final byte[] END_OF_STREAM = {5};

    @Test
    void anEmptyBlockDoesNotEndTheRows() throws IOException {
        assertThat(answer(
                        hello(PacketWriter.REVISION),
                        data(),
                        data(1),
                        data(),
                        data(Block.EMPTY),
                        data(2),
                        END_OF_STREAM))
                .containsExactly(1, 2);
    }

    @Test
    void aDamagedFrameIsNotRead() throws IOException {
        byte[] damaged = data(1);
        damaged[damaged.length - 1] ^= 1;
        assertUnreadable("checksum", hello(PacketWriter.REVISION), damaged, END_OF_STREAM);
    }

    @Test
    void anUnknownPacketIsNotSkipped() throws IOException {
        assertUnreadable("unknown packet type 99", hello(PacketWriter.REVISION), new byte[] {99});
    }

    @Test
    void anOldServerOrAnotherProtocolIsNamed() throws IOException {
        assertUnreadable("version 21.8 is too old", hello(PacketWriter.REVISION - 1));
        assertUnreadable("speaks HTTP", new byte[] {'H', 'T', 'T', 'P'});
        assertUnreadable("does not speak", new byte[] {'S', 'S', 'H'});
    }

    private static void assertUnreadable(String reason, byte[]... packets) {
        assertThatThrownBy(() -> answer(packets))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(reason);
    }

    private static List<Integer> answer(byte[]... packets) throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
                var client = ClickHouse.connect("clickhouse://127.0.0.1:" + listener.getLocalPort())) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                try (Socket socket = listener.accept()) {
                    for (byte[] packet : packets) socket.getOutputStream().write(packet);
                    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
            }));
            return client.query("SELECT v").list(Integer.class);
        }
    }

    private static byte[] hello(int revision) throws IOException {
        var sink = new ByteArrayOutputStream();
        var out = new WireOutput(sink);
        out.writeVarUInt(0);
        out.writeString("ClickHouse");
        for (int number : new int[] {21, 8, revision}) out.writeVarUInt(number);
        out.writeString("UTC");
        out.writeString("display name");
        out.writeVarUInt(0);
        out.flush();
        return sink.toByteArray();
    }

    private static byte[] data(int... values) throws IOException {
        var block = new Block(List.of("v"), List.of(Column.of("UInt8", UTC)));
        for (int value : values) block.append(value);
        return data(block);
    }

    private static byte[] data(Block block) throws IOException {
        var sink = new ByteArrayOutputStream();
        var out = new WireOutput(sink);
        out.writeVarUInt(1);
        out.writeString("");
        var framed = new WireOutput(new FrameOutput(out, FrameCodec.LZ4));
        NativeFormat.write(framed, block);
        framed.flush();
        out.flush();
        return sink.toByteArray();
    }
}
