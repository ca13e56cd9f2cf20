package dev.sluice.client;

import dev.sluice.client.ClientOptions.PoolLimits;
import dev.sluice.client.wire.Certificates;
import dev.sluice.client.wire.FrameCodec;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The options of a client. Get one from {@link ClickHouse#builder()}. A value that makes no sense is an {@link
 * IllegalArgumentException}, at once or from {@link #build()}.
 */
public final class ClientBuilder {
    private static final Duration LONGEST_LIMIT = Duration.ofDays(365);

    private List<String> hosts = List.of();
    private Failover failover = Failover.IN_ORDER;
    private String user = "default";
    private String password = "";
    private @Nullable Supplier<String> jwt;
    private String database = "";
    private Compression compression = Compression.LZ4;
    private boolean tls;
    private boolean tlsVerify = true;
    private @Nullable KeyStore trusted;
    private KeyManager @Nullable [] identity;
    private Duration connectTimeout = Duration.ofSeconds(10);
    private Duration socketTimeout = Duration.ofMinutes(5);
    private int retries = 3;
    private int poolMin;
    private int poolSize = 10;
    private Duration acquireTimeout = Duration.ofSeconds(30);
    private Duration idleTimeout = Duration.ofMinutes(10);
    private Duration maxLifetime = Duration.ofHours(1);

    ClientBuilder() {}

    /** The servers, each as {@code host}, {@code host:port} or {@code [::1]:port}. The port is 9000, or 9440 with TLS. */
    public ClientBuilder hosts(String... servers) {
        hosts = List.of(servers);
        return this;
    }

    /** Which host a new connection tries first; by default the first listed. */
    public ClientBuilder failover(Failover order) {
        failover = order;
        return this;
    }

    /** Who logs in; by default {@code default}, with no password. */
    public ClientBuilder user(String name, String secret) {
        if (name.isEmpty()) throw new IllegalArgumentException("a user needs a name");
        user = name;
        password = secret;
        return this;
    }

    /** As {@link #user}, without the token, the certificate and the database that were meant for the user before. */
    public ClientBuilder anotherUser(String name, String secret) {
        jwt = null;
        identity = null;
        database = "";
        return user(name, secret);
    }

    /** Logs in with a JSON Web Token instead of a user. Each new connection asks for one, so it can be renewed. */
    public ClientBuilder jwt(Supplier<String> token) {
        jwt = token;
        return this;
    }

    /** The current database; by default the user's own default. */
    public ClientBuilder database(String name) {
        database = name;
        return this;
    }

    /** How blocks are sent; by default with LZ4. */
    public ClientBuilder compression(Compression method) {
        compression = method;
        return this;
    }

    /** Whether to use TLS; by default not. */
    public ClientBuilder tls(boolean on) {
        tls = on;
        return this;
    }

    /** Whether TLS checks the server's chain and host name, as it does by default. If not, anyone can pose as the server. */
    public ClientBuilder tlsVerify(boolean on) {
        tlsVerify = on;
        return this;
    }

    /** Trusts these certificates instead of the JVM's. */
    public ClientBuilder trustStore(KeyStore certificates) {
        trusted = certificates;
        return this;
    }

    /** Trusts the certificates of this PEM or DER file instead of the JVM's. */
    public ClientBuilder trustStore(Path certificates) {
        return trustStore(Certificates.read(certificates));
    }

    /** Shows the server this store's certificate, for mutual TLS. */
    public ClientBuilder keyStore(KeyStore keys, String keyPassword) {
        identity = Tls.identity(keys, keyPassword);
        return this;
    }

    /** Shows the server the certificate of this PKCS #12 or JKS file, for mutual TLS. */
    public ClientBuilder keyStore(Path keys, String keyPassword) {
        return keyStore(Tls.keyStore(keys, keyPassword), keyPassword);
    }

    /** How long each host may take to connect and log in, or to answer a ping; by default 10 seconds. */
    public ClientBuilder connectTimeout(Duration limit) {
        connectTimeout = checked("connect_timeout", limit);
        return this;
    }

    /** How long the server may send nothing, or take nothing, while the client waits for it; by default 5 minutes. */
    public ClientBuilder socketTimeout(Duration limit) {
        socketTimeout = checked("socket_timeout", limit);
        return this;
    }

    /** How often a statement is tried again where that is safe; by default 3 times. */
    public ClientBuilder retries(int limit) {
        retries = atLeast(0, "retries", limit);
        return this;
    }

    /** The most connections; by default 10. */
    public ClientBuilder poolSize(int connections) {
        poolSize = atLeast(1, "pool_size", connections);
        return this;
    }

    /** How many connections are opened ahead of need and kept open; by default none. */
    public ClientBuilder poolMin(int connections) {
        poolMin = atLeast(0, "pool_min", connections);
        return this;
    }

    /** How long a statement waits for a connection to come free; by default 30 seconds. */
    public ClientBuilder acquireTimeout(Duration limit) {
        acquireTimeout = checked("acquire_timeout", limit);
        return this;
    }

    /** How long a connection above the minimum is kept unused; by default 10 minutes. */
    public ClientBuilder idleTimeout(Duration limit) {
        idleTimeout = checked("idle_timeout", limit);
        return this;
    }

    /** The age past which a connection is not lent again; by default an hour. One that is in use is left alone. */
    public ClientBuilder maxLifetime(Duration limit) {
        maxLifetime = checked("max_lifetime", limit);
        return this;
    }

    /** Makes the client. It does not wait for a connection. */
    public ClickHouse build() {
        return new ClickHouse(options());
    }

    ClientOptions options() {
        if (hosts.isEmpty()) throw new IllegalArgumentException("a client needs at least one host");
        if (poolMin > poolSize)
            throw new IllegalArgumentException("pool_min is " + poolMin + ", over the pool_size of " + poolSize);
        if (!tls && (trusted != null || identity != null || !tlsVerify))
            throw new IllegalArgumentException("TLS has options but is off; use clickhouses:// or tls(true)");
        if (trusted != null && !tlsVerify)
            throw new IllegalArgumentException("a trust store has no effect while tls_verify is off");
        if (jwt != null && !password.isEmpty())
            throw new IllegalArgumentException("give a password or a JWT, not both");
        List<Endpoint> endpoints =
                hosts.stream().map(host -> Endpoint.parse(host, tls)).toList();
        Supplier<String> token = jwt;
        var login = new Login(user, password);
        return new ClientOptions(
                endpoints,
                failover,
                tls ? Tls.of(trusted, identity, tlsVerify) : null,
                token == null ? user : "(JWT)",
                () -> token == null ? login : Login.withJwt(token.get()),
                database,
                switch (compression) {
                    case LZ4 -> FrameCodec.LZ4;
                    case ZSTD -> FrameCodec.ZSTD;
                    case NONE -> null;
                    case AUTO -> endpoints.stream().allMatch(Endpoint::isLocal) ? null : FrameCodec.LZ4;
                },
                connectTimeout,
                socketTimeout,
                new Retries(retries),
                new PoolLimits(poolMin, poolSize, acquireTimeout, idleTimeout, maxLifetime));
    }

    private static Duration checked(String name, Duration limit) {
        if (!limit.isPositive() || limit.compareTo(LONGEST_LIMIT) > 0)
            throw new IllegalArgumentException(name + " must be above zero and at most 365 days");
        return limit;
    }

    private static int atLeast(int least, String name, int value) {
        if (value < least) throw new IllegalArgumentException(name + " must be at least " + least);
        return value;
    }
}
