package dev.sluice.gateway;

import dev.sluice.gateway.dialect.Login;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the gateway listens, and where it forwards to.
 *
 * @param token what senders to {@code /pipelines/} must present; it may be null only on a loopback address
 * @param forwarding null if ClickHouse's dialect is not served
 * @param patience how long a connection may take over a request's head, or stay idle
 */
public record GatewayOptions(
        InetSocketAddress listen,
        @Nullable String token,
        @Nullable Tls tls,
        @Nullable Forwarding forwarding,
        String metricsPrefix,
        Duration patience) {
    public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(60);

    /** The listener's certificate chain and private key, as PEM files. */
    public record Tls(Path certificate, Path key) {
        /** Returns if both files can be read and used. */
        public void check() throws IOException {
            read();
        }

        PemKeyCertOptions read() throws IOException {
            var pem = new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(Files.readAllBytes(certificate)))
                    .setKeyValue(Buffer.buffer(Files.readAllBytes(key)));
            try {
                pem.loadKeyStore(null); // Vert.x is needed only to read files.
                return pem;
            } catch (Exception e) {
                throw new IOException(
                        "cannot use the certificate " + certificate + " with the key " + key + ": " + e.getMessage(),
                        e);
            }
        }
    }

    /** One of ClickHouse's HTTP ports. A host that is an IPv6 address has its brackets. */
    public record Server(String host, int port, boolean tls) {}

    /**
     * ClickHouse's HTTP interface.
     *
     * @param servers are tried in turn until one connects
     * @param anonymous stands in for a sender that gives no credentials
     */
    public record Forwarding(List<Server> servers, Login anonymous, boolean verifiesTls) {}

    /** For the pipelines' endpoint alone. */
    public GatewayOptions(InetSocketAddress listen, @Nullable String token) {
        this(listen, token, null, null, "", DEFAULT_PATIENCE);
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return "GatewayOptions[" + listen + "]";
    }
}
