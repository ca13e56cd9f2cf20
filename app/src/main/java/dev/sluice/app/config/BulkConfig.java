package dev.sluice.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.gateway.GatewayOptions.Server;
import dev.sluice.gateway.dialect.Login;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns clickhouse-bulk's {@code config.json} and environment variables into Sluice's own keys. */
final class BulkConfig {
    static final String SERVERS_VARIABLE = "CLICKHOUSE_SERVERS";

    private static final List<String> OWN_KEYS = List.of("pipelines", "gateway", "rollups", "queue", "state");
    private static final Map<String, String> KEYS_BY_VARIABLE = Map.ofEntries(
            Map.entry(SERVERS_VARIABLE, "clickhouse.servers"),
            Map.entry("CLICKHOUSE_FLUSH_COUNT", "flush_count"),
            Map.entry("CLICKHOUSE_FLUSH_INTERVAL", "flush_interval"),
            Map.entry("CLICKHOUSE_CLEAN_INTERVAL", "clean_interval"),
            Map.entry("CLICKHOUSE_REMOVE_QUERY_ID", "remove_query_id"),
            Map.entry("DUMP_CHECK_INTERVAL", "dump_check_interval"),
            Map.entry("CLICKHOUSE_BULK_DEBUG", "debug"),
            Map.entry("LOG_QUERIES", "log_queries"),
            Map.entry("METRICS_PREFIX", "metrics_prefix"),
            Map.entry("CLICKHOUSE_DOWN_TIMEOUT", "clickhouse.down_timeout"),
            Map.entry("CLICKHOUSE_CONNECT_TIMEOUT", "clickhouse.connect_timeout"),
            Map.entry("CLICKHOUSE_TLS_SERVER_NAME", "clickhouse.tls_server_name"),
            Map.entry("CLICKHOUSE_INSECURE_TLS_SKIP_VERIFY", "clickhouse.insecure_tls_skip_verify"));

    /** Each is taken out as it is used. */
    private final Map<String, String> values = new TreeMap<>();

    private final Map<String, String> variables = new HashMap<>();
    private final @Nullable String givenUrl;

    BulkConfig(JsonObject file, Map<String, String> environment) {
        givenUrl = environment.get("SLUICE_URL");
        flatten("", file);
        KEYS_BY_VARIABLE.forEach((variable, key) -> {
            if (environment.getOrDefault(variable, "").isEmpty()) return;
            values.put(key, environment.get(variable));
            variables.put(key, variable);
        });
    }

    /** The file's content, if it is JSON and has nothing of Sluice's own configuration. */
    static Optional<JsonObject> recognise(byte[] content) {
        String text = new String(content, UTF_8).replaceFirst("^\uFEFF", "");
        if (!text.stripLeading().startsWith("{")) return Optional.empty(); // The JSON library takes long to start.
        try {
            return Optional.of(new JsonObject(text))
                    .filter(json -> Collections.disjoint(json.fieldNames(), OWN_KEYS))
                    .filter(json -> !(json.getValue("clickhouse") instanceof String));
        } catch (DecodeException e) {
            return Optional.empty();
        }
    }

    private void flatten(String prefix, JsonObject json) {
        for (String key : json.fieldNames()) {
            switch (json.getValue(key)) {
                case null -> {}
                case JsonObject inner -> flatten(prefix + key + ".", inner);
                case JsonArray list ->
                    values.put(prefix + key, list.stream().map(String::valueOf).collect(joining(",")));
                case Object value -> values.put(prefix + key, value.toString());
            }
        }
    }

    /** The same as the root of a {@code sluice.yaml}. {@code unused} hears of each key that has no meaning here. */
    Map<String, Object> translate(Consumer<String> unused) {
        List<String> servers = List.of(
                take("clickhouse.servers", "http://127.0.0.1:8123").strip().split("\\s*,\\s*"));
        boolean verifies = !flag("clickhouse.insecure_tls_skip_verify");
        Map<String, Object> gateway = new HashMap<>(Map.of(
                "listen", take("listen", ":8124"),
                "forward-to", servers,
                "verify-tls", Boolean.toString(verifies),
                "metrics-prefix", take("metrics_prefix", ""),
                "batch",
                        Map.of(
                                "rows",
                                number("flush_count", "10000"),
                                "wait",
                                number("flush_interval", "1000") + "ms")));
        var tls = Map.of("certificate", take("tls_cert_file", ""), "key", take("tls_key_file", ""));
        if (flag("use_tls")) gateway.put("tls", tls);
        values.keySet().forEach(key -> unused.accept(variables.getOrDefault(key, key)));
        String url = Values.at("clickhouse.servers", () -> nativeUrl(servers, verifies));
        return givenUrl != null ? Map.of("gateway", gateway) : Map.of("clickhouse", url, "gateway", gateway);
    }

    /** The same hosts and user, on the native protocol's usual port. */
    private static String nativeUrl(List<String> urls, boolean verifies) {
        List<Server> servers = urls.stream().map(GatewayConfig::server).toList();
        Login login = GatewayConfig.loginIn(urls.getFirst());
        boolean tls = servers.getFirst().tls();
        return "%s://%s:%s@%s/%s"
                .formatted(
                        tls ? "clickhouses" : "clickhouse",
                        encode(login.user()),
                        encode(login.password()),
                        servers.stream().map(Server::host).distinct().collect(joining(",")),
                        tls && !verifies ? "?tls_verify=false" : "");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private String take(String key, String otherwise) {
        String value = values.remove(key);
        return value == null ? otherwise : value;
    }

    private String number(String key, String otherwise) {
        return Values.at(variables.getOrDefault(key, key), () -> Integer.toString(Values.count(take(key, otherwise))));
    }

    private boolean flag(String key) {
        String text = take(key, "false");
        return text.equals("1")
                || (!text.equals("0") && Values.at(variables.getOrDefault(key, key), () -> Values.flag(text)));
    }
}
