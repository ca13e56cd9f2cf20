package dev.sluice.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.embedded.Engine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** The peer of {@code load}: the file posted as JSONEachRow over one connection. The kernel sends it, so the client costs nothing. */
final class JsonEachRowPeer {
    private JsonEachRowPeer() {}

    static void post(Engine engine, String table, Path file, List<Long> cuts) throws IOException {
        String query = URLEncoder.encode("INSERT INTO " + table + " FORMAT JSONEachRow", UTF_8);
        try (SocketChannel socket =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), engine.httpPort()));
                FileChannel content = FileChannel.open(file)) {
            var replies = new BufferedReader(new InputStreamReader(Channels.newInputStream(socket), UTF_8));
            for (int i = 1; i < cuts.size(); i++) {
                long end = cuts.get(i);
                String head =
                        "POST /?async_insert=0&query=%s HTTP/1.1\r\nHost: localhost\r\nX-ClickHouse-User: default\r\nX-ClickHouse-Key: %s\r\nContent-Length: %d\r\n\r\n"
                                .formatted(query, engine.password(), end - cuts.get(i - 1));
                socket.write(UTF_8.encode(head));
                for (long at = cuts.get(i - 1); at < end; ) at += content.transferTo(at, end - at, socket);
                awaitSuccess(replies);
            }
        }
    }

    private static void awaitSuccess(BufferedReader replies) throws IOException {
        String status = replies.readLine();
        // What comes first may be the end of the last reply's empty body.
        while (status != null && !status.startsWith("HTTP/")) status = replies.readLine();
        if (status == null || !status.contains(" 200 ")) throw new IOException("ClickHouse answered " + status);
    }
}
