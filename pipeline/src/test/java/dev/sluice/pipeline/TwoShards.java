package dev.sluice.pipeline;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/** Two engines that know each other. Both reach the second through a proxy. */
final class TwoShards implements AutoCloseable {
    private static final String USER = "shard";
    private static final String PASSWORD = "between-shards";
    private static final String ON_TABLES = "GRANT SELECT, INSERT, CREATE TABLE ON default.*";
    private static final String ON_ENGINE = "GRANT TABLE ENGINE ON MergeTree";

    final Engine first;
    final Engine second;
    final FaultProxy toSecond;

    /** {@code profile} is that of the second engine. */
    TwoShards(Path dir, String profile) throws IOException {
        int firstPort;
        int secondPort;
        try (var one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            firstPort = one.getLocalPort();
            secondPort = other.getLocalPort();
            toSecond = FaultProxy.to(secondPort);
        }
        String near = replica(firstPort);
        String far = replica(toSecond.port());
        String config = """
                <macros><usual>two</usual></macros>
                <remote_servers>
                  <two><shard>%1$s</shard><shard><weight>2</weight>%2$s</shard></two>
                  <reweighted><shard><weight>2</weight>%1$s</shard><shard>%2$s</shard></reweighted>
                  <near><shard>%1$s</shard></near>
                  <far><shard>%2$s</shard></far>
                  <mirrored><shard>%1$s%2$s</shard></mirrored>
                  <either><shard><internal_replication>true</internal_replication>%1$s%2$s</shard></either>
                </remote_servers>""".formatted(near, far);
        first = engine(dir.resolve("first"), firstPort, config).start();
        second = engine(dir.resolve("second"), secondPort, config)
                .profile(profile)
                .start();
    }

    private static String replica(int port) {
        return "<replica><host>127.0.0.1</host><port>%d</port><user>%s</user><password>%s</password></replica>"
                .formatted(port, USER, PASSWORD);
    }

    private static Engine.Builder engine(Path dir, int port, String config) {
        return Engine.builder(dir)
                .port(port)
                .config(config)
                .user(USER, PASSWORD, "GRANT ALL ON *.*")
                .user("writer", PASSWORD, ON_TABLES, ON_ENGINE)
                .user(
                        "settler",
                        PASSWORD,
                        ON_TABLES,
                        ON_ENGINE,
                        "GRANT REMOTE, CREATE TEMPORARY TABLE ON *.*",
                        "GRANT SELECT ON system.clusters",
                        "GRANT SELECT ON system.processes");
    }

    /** Of the first engine. "writer" has the grants that one server needs, and "settler" also those for shards. */
    String urlFor(String user) {
        return "clickhouse://" + user + ":" + PASSWORD + "@127.0.0.1:" + first.port() + "/default";
    }

    @Override
    public void close() {
        // Nothing of theirs is needed again, and a clean stop waits for the connections between them.
        first.kill();
        second.kill();
        toSecond.close();
    }
}
