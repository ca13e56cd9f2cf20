package dev.sluice.pipeline.registry;

import dev.sluice.client.wire.Certificates;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry with Confluent's REST API. It is asked only when a message names a schema that is not yet known. It is
 * thread-safe, and needs no closing.
 *
 * {@snippet :
 * Decoding decoding = SchemaRegistry.at("https://registry:8081").basicAuth(key, secret).build().decoding(Map.of(), false);
 * }
 */
public final class SchemaRegistry {
    private final Schemas schemas;
    private final Duration lag;
    private final boolean skipUnusableSchemas;
    private final InstantSource clock;

    private SchemaRegistry(Builder options) {
        HttpClient.Builder http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(options.timeout);
        if (options.tls != null) http.sslContext(options.tls);
        schemas = new Schemas(new RegistryClient(
                http.build(), options.addresses, new LinkedHashMap<>(options.headers), options.timeout));
        lag = options.lag;
        skipUnusableSchemas = options.skipUnusableSchemas;
        clock = options.clock;
    }

    /**
     * Begins to describe a registry, by the URL of each of its servers, with commas between them. A URL may have a path, and
     * a user and password for basic authentication.
     *
     * @throws IllegalArgumentException if one is no HTTP or HTTPS URL
     */
    public static Builder at(String urls) {
        return new Builder(Stream.of(urls.split(",", -1))
                .map(String::strip)
                .map(Address::parse)
                .toList());
    }

    /** Returns if a server of the registry answers, and lets this client ask for schemas. */
    public void check() throws IOException {
        try {
            schemas.fetch(1);
        } catch (UnusableSchemaException e) {
            // That is an answer too.
        }
    }

    /** Decodes Avro and JSON for one pipeline, by the rules of {@link Decoding#json}. */
    public Decoding decoding(Map<String, ColumnRule> rules, boolean rejectUnknownFields) {
        return new RegistryDecoding(
                new TreeMap<>(rules), rejectUnknownFields, new Verdicts(schemas, lag, skipUnusableSchemas, clock));
    }

    /** A registry's options. A value that cannot work is an {@link IllegalArgumentException}, which shows no secret. */
    public static final class Builder {
        private final List<Address> addresses;
        private final Map<String, Supplier<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        private @Nullable SSLContext tls;
        private Duration timeout = Duration.ofSeconds(10);
        private Duration lag = Duration.ofMinutes(1);
        private boolean skipUnusableSchemas;
        private InstantSource clock = InstantSource.system();

        private Builder(List<Address> addresses) {
            this.addresses = addresses;
        }

        public Builder basicAuth(String user, String password) {
            return header(RegistryClient.AUTHORIZATION, Address.basic(user + ":" + password));
        }

        public Builder bearerToken(String token) {
            return header(RegistryClient.AUTHORIZATION, "Bearer " + token.strip());
        }

        /** Asks for the token at each request, so that it can be renewed. If the supplier throws, the pipeline pauses. */
        public Builder bearerToken(Supplier<String> token) {
            headers.put(
                    RegistryClient.AUTHORIZATION, () -> "Bearer " + token.get().strip());
            return this;
        }

        /** Sends a header with each request. */
        public Builder header(String name, String value) {
            RegistryClient.checkHeader(name, value);
            headers.put(name, () -> value);
            return this;
        }

        /** Trusts the certificates in a PEM file, in place of the JVM's. */
        public Builder trust(Path certificates) {
            try {
                TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                trust.init(Certificates.read(certificates));
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(null, trust.getTrustManagers(), null);
                return sslContext(context);
            } catch (GeneralSecurityException e) {
                throw new IllegalArgumentException("cannot set up TLS: " + e.getMessage(), e);
            }
        }

        /** Sets all of TLS, as a client certificate needs. */
        public Builder sslContext(SSLContext context) {
            tls = context;
            return this;
        }

        /** How long one server may take to begin its answer, and again to finish it. The default is 10 seconds. */
        public Builder timeout(Duration value) {
            if (!value.isPositive()) throw new IllegalArgumentException("the time-out must be above zero");
            timeout = value;
            return this;
        }

        /** How long a new schema may take to reach all servers. An unknown one is awaited that long: by default, a minute. */
        public Builder lag(Duration value) {
            if (value.isNegative()) throw new IllegalArgumentException("the lag is negative");
            lag = value;
            return this;
        }

        /**
         * Whether a schema that is unknown, invalid or Protobuf may make any number of dead letters. By default it makes 100,
         * and then the pipeline pauses, since so many messages are unlikely to be garbage.
         */
        public Builder skipUnusableSchemas(boolean value) {
            skipUnusableSchemas = value;
            return this;
        }

        Builder clock(InstantSource value) {
            clock = value;
            return this;
        }

        public SchemaRegistry build() {
            return new SchemaRegistry(this);
        }
    }
}
