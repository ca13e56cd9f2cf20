package dev.sluice.embedded;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** What it takes to log in to a running engine. */
record Endpoint(int port, int httpPort, String password) {
    static final String HOST = "127.0.0.1";

    /** {@link #HOST}, which {@link InetAddress#getLoopbackAddress} is not in a JVM that prefers IPv6. */
    static InetAddress address() throws UnknownHostException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    String url() {
        return url("default");
    }

    String url(String database) {
        return "clickhouse://default:" + password + "@" + HOST + ":" + port + "/" + database;
    }
}
