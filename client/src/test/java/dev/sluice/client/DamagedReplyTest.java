package dev.sluice.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.Jazzer;
import com.sun.management.ThreadMXBean;
import dev.sluice.client.wire.FrameCodec;
import dev.sluice.embedded.Engine;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine's own replies, cut short and corrupted. */
class DamagedReplyTest extends ServerFixture {
    private static final List<String> STATEMENTS = """
            SELECT count() FROM numbers(3) GROUP BY number WITH TOTALS LIMIT 2 SETTINGS extremes = 1, send_profile_events = 0
            SELECT 1 SETTINGS send_logs_level = 'debug'
            SELECT throwIf(1)
            'a', 'b'::FixedString(2), toNullable(number), NULL, true, 1.5, 'x'::Enum8('x' = 1, 'y' = 2)
            [toLowCardinality(toNullable(toString(number)))], map(number, [(1, 'a')]), (1, 2)::Tuple(a UInt8, b Int256)
            toDate32(number), toDateTime(number, 'Asia/Tokyo'), toDateTime64(number, 3), toDecimal128(number, 4)
            toUUID('00000000-0000-0000-0000-000000000001'), toIPv4('1.2.3.4'), toIPv6('::1')
            number::Variant(UInt64, String), [number]::Dynamic, toString(number)::Dynamic(max_types = 0), (number, [1])::Dynamic(max_types = 0)
            '{"a":1,"b":{"c":[{"d":"x"}]},"e":[1.5,null],"f":"2024-01-01"}'::JSON(a UInt8, max_dynamic_paths = 1)
            toBFloat16(1), number::Time, number::Time64(3), INTERVAL 1 DAY, [(1, 2)]::Ring, tuple()
            """.lines().toList();

    private final InetAddress loopback = InetAddress.getLoopbackAddress();
    /** Each as {@link ReplyFuzzer} takes it. */
    private final List<byte[]> replies = new ArrayList<>();

    @BeforeAll
    void recordReplies(Engine engine) throws IOException {
        for (String statement : STATEMENTS) {
            String sql = statement.startsWith("SELECT")
                    ? statement
                    : "SELECT " + statement + " FROM numbers(3) SETTINGS max_block_size = 2, send_profile_events = 0";
            for (int flags : List.of(ReplyFuzzer.COMPRESSED, ReplyFuzzer.LISTENING))
                replies.add(recordReply(engine, sql, flags));
        }
    }

    private byte[] recordReply(Engine engine, String sql, int flags) throws IOException {
        var recording = new ByteArrayOutputStream();
        recording.write(flags);
        try (var socket = new Socket(loopback, engine.port())) {
            var tee = new FilterInputStream(socket.getInputStream()) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    int count = in.read(bytes, offset, length);
                    recording.write(bytes, offset, count);
                    return count;
                }
            };
            var writer =
                    new PacketWriter(socket.getOutputStream(), flags == ReplyFuzzer.COMPRESSED ? FrameCodec.LZ4 : null);
            PacketReader reader = ReplyFuzzer.reader(tee, flags);
            writer.hello("", new Login("default", engine.password()));
            ServerVersion version = reader.hello();
            writer.helloAddendum();
            writer.query(new Request("", new StatementText(sql), Map.of(), Map.of(), Map.of(), null, false), version);
            ReplyFuzzer.readToEnd(reader, flags);
        }
        return recording.toByteArray();
    }

    private static byte[] corrupt(byte[] reply, Random random) {
        byte[] damaged = reply.clone();
        int at = 1 + random.nextInt(reply.length - 1);
        // A run of set bits makes a count or a length huge.
        if (random.nextBoolean()) damaged[at] = (byte) random.nextInt();
        else Arrays.fill(damaged, at, Math.min(reply.length, at + 1 + random.nextInt(4)), (byte) 0xff);
        return damaged;
    }

    @Test
    void corruptionIsRefusedInLittleMemory() {
        var memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        var random = new Random(3);
        for (byte[] reply : replies) {
            for (int i = 0; i < 400; i++) {
                byte[] damaged = corrupt(reply, random);
                long before = memory.getCurrentThreadAllocatedBytes();
                Throwable thrown = catchThrowable(() -> ReplyFuzzer.fuzzerTestOneInput(damaged));
                if (thrown != null) throw new AssertionError(HexFormat.of().formatHex(damaged), thrown);
                assertThat(memory.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
            }
        }
    }

    @Test
    void theClientReportsEachAsItsOwnExceptionAndKeepsNoSlot() throws IOException {
        var random = new Random(4);
        for (byte[] reply : replies) {
            for (int i = 0; i < 15; i++) {
                byte[] cut = Arrays.copyOf(reply, 1 + random.nextInt(reply.length - 1));
                assertThatExceptionOfType(ConnectionException.class).isThrownBy(() -> serve(cut));
                // Without a checksum a changed byte can be another valid reply.
                Throwable thrown = catchThrowable(() -> serve(corrupt(reply, random)));
                if (thrown != null) assertThat(thrown).isInstanceOf(ClickHouseException.class);
            }
        }
    }

    private void serve(byte[] reply) throws IOException {
        try (var listener = new ServerSocket(0, 1, loopback);
                var client = ClickHouse.builder()
                        .hosts("localhost:" + listener.getLocalPort())
                        .compression(reply[0] == ReplyFuzzer.COMPRESSED ? Compression.LZ4 : Compression.NONE)
                        .retries(0)
                        .build()) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                try (Socket socket = listener.accept()) {
                    socket.getOutputStream().write(reply, 1, reply.length - 1);
                    socket.shutdownOutput();
                    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
            }));
            try {
                client.execute("SELECT 1");
            } finally {
                assertThat(client.stats().inUse()).isZero();
            }
        }
    }

    /** The heap is the bound on memory. {@code -Dfuzz.seconds} makes the run longer. */
    @Test
    @Tag("slow")
    void jazzerFindsNothing(@TempDir Path folder) throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        for (int i = 0; i < replies.size(); i++) Files.write(corpus.resolve("reply-" + i), replies.get(i));
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Jazzer.class.getName(),
                        "--target_class=" + ReplyFuzzer.class.getName(),
                        "--instrumentation_includes=dev.sluice.client.**",
                        "-max_total_time=" + Integer.getInteger("fuzz.seconds", 30),
                        "-timeout=20",
                        corpus.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int status = jazzer.waitFor();
            List<String> lines = Files.readAllLines(log, ISO_8859_1);
            String end = String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
            assertThat(status).as(end).isZero();
            assertThat(lines.getLast()).startsWith("Done");
            System.out.println("Jazzer: " + lines.getLast());
        } finally {
            jazzer.destroyForcibly();
        }
    }
}
