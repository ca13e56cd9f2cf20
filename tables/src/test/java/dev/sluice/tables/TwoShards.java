package dev.sluice.tables;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;

/** Two engines, of which the first knows both as the cluster {@code two}. */
public final class TwoShards implements AutoCloseable {
    private static final String SHARD =
            "<shard><replica><host>127.0.0.1</host><port>%d</port><user>peer</user><password>peer</password></replica></shard>";

    public final ClickHouse first;
    public final ClickHouse second;
    private final List<Engine> engines;

    public TwoShards(Path dir) throws IOException {
        Engine other = engine(dir.resolve("2")).start();
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String cluster = "<remote_servers><two>" + SHARD.formatted(port) + SHARD.formatted(other.port())
                + "</two></remote_servers>";
        engines = List.of(engine(dir.resolve("1")).port(port).config(cluster).start(), other);
        first = ClickHouse.connect(engines.getFirst().url());
        second = ClickHouse.connect(other.url());
    }

    private static Engine.Builder engine(Path dir) {
        return Engine.builder(dir).user("peer", "peer", "GRANT ALL ON *.*");
    }

    public void onBoth(String statement) {
        first.execute(statement);
        second.execute(statement);
    }

    @Override
    public void close() {
        first.close();
        second.close();
        engines.forEach(Engine::kill);
    }
}
