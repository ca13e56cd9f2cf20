package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.Sql;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a builder what a URL says. No message here repeats the URL, since it may hold a password. */
final class ClientUrl {
    private static final String FORM = "clickhouse://user:password@host:9000/database";
    // The user part runs to the last @, so that a password with @, / or ? in it needs no encoding.
    private static final Pattern URL = Pattern.compile(
            "clickhouse(?<tls>s?)://(?:(?<login>(?<user>[^:]*)(?::(?<password>.*))?)@)?(?<hosts>[^/?]+)(?:/(?<database>[^/?]*))?(?:\\?(?<options>.*))?");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m|h|)");
    private static final String OPTIONS = "compression, failover, retries, pool_size, pool_min, acquire_timeout, "
            + "idle_timeout, max_lifetime, connect_timeout, socket_timeout, tls_verify, tls_trust_store, "
            + "tls_key_store, tls_key_store_password, jwt";
    private static final Pattern OPTION = Pattern.compile("[?&](" + OPTIONS.replace(", ", "|") + ")=");

    private ClientUrl() {}

    static ClientBuilder parse(String url, Map<String, String> defaults) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) throw invalid("it should look like " + FORM);
        // Otherwise the rest of that option, which may be a secret, would be taken for a host.
        if (OPTION.matcher(requireNonNullElse(parts.group("login"), "")).find())
            throw invalid("an @ in an option must be written as %40");
        boolean tls = !parts.group("tls").isEmpty();
        String[] hosts = parts.group("hosts").split(",", -1);
        // First, because without its @ the rest of a password reads as options, and an unknown option is named.
        for (String host : hosts) Endpoint.parse(host, tls);
        String user = decode(parts.group("user"));
        var builder = new ClientBuilder()
                .hosts(hosts)
                .tls(tls)
                .user(user.isEmpty() ? "default" : user, decode(parts.group("password")))
                .database(decode(parts.group("database")));
        Map<String, String> options = new HashMap<>(defaults);
        options.putAll(options(requireNonNullElse(parts.group("options"), "")));
        options.forEach((name, value) -> apply(builder, name, value, options));
        return builder;
    }

    private static void apply(ClientBuilder builder, String name, String value, Map<String, String> all) {
        switch (name) {
            case "compression" -> builder.compression(choice(name, value, Compression.values()));
            case "failover" -> builder.failover(choice(name, value, Failover.values()));
            case "retries" -> builder.retries(count(name, value));
            case "pool_size" -> builder.poolSize(count(name, value));
            case "pool_min" -> builder.poolMin(count(name, value));
            case "acquire_timeout" -> builder.acquireTimeout(duration(name, value));
            case "idle_timeout" -> builder.idleTimeout(duration(name, value));
            case "max_lifetime" -> builder.maxLifetime(duration(name, value));
            case "connect_timeout" -> builder.connectTimeout(duration(name, value));
            case "socket_timeout" -> builder.socketTimeout(duration(name, value));
            case "tls_verify" -> builder.tlsVerify(choice(name, value, new Boolean[] {true, false}));
            case "tls_trust_store" -> builder.trustStore(Path.of(value));
            case "tls_key_store" -> builder.keyStore(Path.of(value), all.getOrDefault("tls_key_store_password", ""));
            case "tls_key_store_password" -> {
                if (!all.containsKey("tls_key_store")) throw invalid(name + " needs tls_key_store");
            }
            case "jwt" -> builder.jwt(() -> value);
            default -> throw invalid("it has an unknown option " + Sql.string(name) + "; the options are " + OPTIONS);
        }
    }

    private static Map<String, String> options(String query) {
        Map<String, String> options = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            if (pair.isEmpty()) continue;
            String[] nameAndValue = pair.split("=", 2);
            options.put(nameAndValue[0], nameAndValue.length == 2 ? decode(nameAndValue[1]) : "");
        }
        return options;
    }

    private static <T> T choice(String name, String value, T[] choices) {
        List<String> words = Stream.of(choices)
                .map(choice -> String.valueOf(choice).toLowerCase(Locale.ROOT))
                .toList();
        int index = words.indexOf(value.toLowerCase(Locale.ROOT));
        if (index >= 0) return choices[index];
        throw invalid(
                name + " must be " + String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.getLast());
    }

    private static int count(String name, String value) {
        if (!value.matches("\\d{1,6}")) throw invalid(name + " must be a whole number up to 999999");
        return Integer.parseInt(value);
    }

    private static Duration duration(String name, String value) {
        Matcher parts = DURATION.matcher(value);
        if (!parts.matches()) throw invalid(name + " must be a time such as 500ms, 30s, 5m or 1h");
        long amount = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofSeconds(amount);
        };
    }

    @SuppressWarnings("UnusedException") // The cause quotes the text, which may be a password.
    private static String decode(@Nullable String text) {
        try {
            return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("a % in it must be written as %25");
        }
    }

    private static IllegalArgumentException invalid(String why) {
        return new IllegalArgumentException("the ClickHouse URL is not valid: " + why);
    }
}
