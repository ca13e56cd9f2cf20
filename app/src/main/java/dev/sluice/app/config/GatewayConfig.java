package dev.sluice.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.gateway.GatewayOptions;
import dev.sluice.gateway.GatewayOptions.Forwarding;
import dev.sluice.gateway.GatewayOptions.Server;
import dev.sluice.gateway.delivery.InsertOptions;
import dev.sluice.gateway.dialect.Login;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The section {@code gateway}. */
public record GatewayConfig(GatewayOptions options, InsertOptions inserts) {
    /** The variable that holds the key for senders' passwords. */
    public static final String KEY_VARIABLE = "SLUICE_GATEWAY_KEY";

    private static final Pattern LOGIN = Pattern.compile("(\\w+://)(.*)@");

    private static final Pattern SERVER =
            Pattern.compile("http(s?)://(?:.*@)?([\\w.-]+|\\[[\\w:.]+])(?::(\\d{1,5}))?/?");

    static GatewayConfig read(Section section, Map<String, String> environment) {
        section.allowing(
                "listen", "token", "tls", "forward-to", "verify-tls", "batch", "keep-tokens", "metrics-prefix");
        Section tls = section.section("tls").allowing("certificate", "key");
        List<String> servers = section.list("forward-to");
        boolean verifies = section.value("verify-tls", Values::flag).orElse(true);
        var options = new GatewayOptions(
                section.value("listen", Values::address).orElseGet(() -> Values.address("127.0.0.1:8124")),
                section.value("token", GatewayConfig::token).orElse(null),
                section.has("tls")
                        ? new GatewayOptions.Tls(tls.required("certificate", Path::of), tls.required("key", Path::of))
                        : null,
                section.at("forward-to", () -> forwarding(servers, verifies)),
                section.value("metrics-prefix", GatewayConfig::prefix).orElse(""),
                GatewayOptions.DEFAULT_PATIENCE);
        return new GatewayConfig(
                options,
                new InsertOptions(
                        PipelineConfig.batch(section, InsertOptions.DEFAULT.batch()),
                        section.value("keep-tokens", Values::duration).orElse(InsertOptions.DEFAULT.tokensKept()),
                        environment.get(KEY_VARIABLE)));
    }

    /** Whether ClickHouse's own dialect is served. */
    public boolean takesInserts() {
        return options.forwarding() != null;
    }

    private static @Nullable Forwarding forwarding(List<String> urls, boolean verifies) {
        if (urls.isEmpty()) return null;
        return new Forwarding(urls.stream().map(GatewayConfig::server).toList(), loginIn(urls.getFirst()), verifies);
    }

    /** The user and password of a URL, or else ClickHouse's default ones. */
    @SuppressWarnings("UnusedException") // The cause quotes the password.
    public static Login loginIn(String url) {
        Matcher login = LOGIN.matcher(url);
        if (!login.lookingAt()) return Login.DEFAULT;
        try {
            return Login.parse(URLDecoder.decode(login.group(2).replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("write a % in a password as %25");
        }
    }

    /** The server of a URL, without any credentials. */
    static Server server(String url) {
        Matcher parts = SERVER.matcher(url);
        if (!parts.matches())
            throw new IllegalArgumentException("expected a URL such as http://host:8123, with no path or parameters");
        boolean tls = !parts.group(1).isEmpty();
        return new Server(
                parts.group(2), parts.group(3) != null ? Integer.parseInt(parts.group(3)) : tls ? 443 : 80, tls);
    }

    private static String token(String text) {
        if (text.isBlank()) throw new IllegalArgumentException("it is empty");
        // A header could not carry it, so every request would be refused.
        if (!text.matches("[!-~]+")) throw new IllegalArgumentException("it must be ASCII, with no space or line end");
        return text;
    }

    private static String prefix(String text) {
        if (!text.matches("([A-Za-z_:][\\w:]*)?"))
            throw new IllegalArgumentException("a metric's name cannot begin so");
        return text;
    }
}
