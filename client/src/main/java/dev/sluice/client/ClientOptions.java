package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.FrameCodec;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a URL says. No message here repeats the URL, since it may hold a password. */
record ClientOptions(
        List<Endpoint> endpoints,
        boolean tls,
        String user,
        String password,
        String database,
        @Nullable FrameCodec compression,
        int poolSize,
        Duration connectTimeout,
        Duration socketTimeout,
        Duration acquireTimeout) {

    private static final String FORM = "clickhouse://user:password@host:9000/database";
    // The user part runs to the last @, so that a password with @, / or ? in it needs no encoding.
    private static final Pattern URL = Pattern.compile(
            "clickhouse(?<tls>s?)://(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<hosts>[^/?]+)(?:/(?<database>[^/?]*))?(?:\\?(?<options>.*))?");
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");
    private static final List<String> OPTIONS =
            List.of("compression", "pool_size", "connect_timeout", "socket_timeout", "acquire_timeout");

    static ClientOptions parse(String url, Map<String, String> defaults) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) throw invalid("it should look like " + FORM);
        boolean tls = !parts.group("tls").isEmpty();
        // First, because without its @ the rest of a password reads as options, and an unknown option is named.
        List<Endpoint> endpoints = Stream.of(parts.group("hosts").split(",", -1))
                .map(host -> endpoint(host, tls))
                .toList();
        Map<String, String> options = new HashMap<>(defaults);
        options.putAll(options(requireNonNullElse(parts.group("options"), "")));
        for (String name : options.keySet()) {
            if (!OPTIONS.contains(name))
                throw invalid("it has an unknown option " + Sql.string(name) + "; the options are "
                        + String.join(", ", OPTIONS));
        }
        String user = decode(parts.group("user"));
        return new ClientOptions(
                endpoints,
                tls,
                user.isEmpty() ? "default" : user,
                decode(parts.group("password")),
                decode(parts.group("database")),
                switch (options.getOrDefault("compression", "lz4").toLowerCase(Locale.ROOT)) {
                    case "lz4" -> FrameCodec.LZ4;
                    case "zstd" -> FrameCodec.ZSTD;
                    case "none" -> null;
                    case "auto" -> endpoints.stream().allMatch(Endpoint::isLocal) ? null : FrameCodec.LZ4;
                    default -> throw invalid("compression must be lz4, zstd, none or auto");
                },
                positive(options, "pool_size", 10),
                Duration.ofSeconds(positive(options, "connect_timeout", 10)),
                Duration.ofSeconds(positive(options, "socket_timeout", 300)),
                Duration.ofSeconds(positive(options, "acquire_timeout", 30)));
    }

    private static Endpoint endpoint(String text, boolean tls) {
        Matcher host = HOST.matcher(text);
        if (!host.matches()) throw invalid("each server should be host or host:port, as in " + FORM);
        int port = host.group(2) != null ? Integer.parseInt(host.group(2)) : tls ? 9440 : 9000;
        if (port < 1 || port > 0xffff) throw invalid("a port must be from 1 to 65535");
        return new Endpoint(host.group(1), port);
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

    private static int positive(Map<String, String> options, String name, int otherwise) {
        String value = options.get(name);
        if (value == null) return otherwise;
        if (!value.matches("[1-9]\\d{0,5}")) throw invalid(name + " must be a whole number from 1 to 999999");
        return Integer.parseInt(value);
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

    @Override
    public String toString() {
        return user + "@" + endpoints + "/" + database;
    }
}
