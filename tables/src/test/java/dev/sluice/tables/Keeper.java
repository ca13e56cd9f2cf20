package dev.sluice.tables;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** ZooKeeper on loopback. With it, the embedded engine can create Replicated tables, which stay read-only. */
public final class Keeper implements AutoCloseable {
    private final ServerCnxnFactory server =
            ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 10);

    public Keeper(Path dir) throws IOException, InterruptedException {
        server.startup(new ZooKeeperServer(dir.toFile(), dir.toFile(), 2000));
    }

    /** What an engine's configuration needs to use it. */
    public String config() {
        return "<zookeeper><node><host>127.0.0.1</host><port>" + server.getLocalPort() + "</port></node></zookeeper>";
    }

    @Override
    public void close() {
        server.shutdown();
    }
}
