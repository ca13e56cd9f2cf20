package dev.sluice.pipeline.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * One server of a registry.
 *
 * @param url without credentials or a last slash
 * @param authorization the header for the credentials that the URL had
 */
record Address(String url, @Nullable String authorization) {
    /** No error shows the text, or has a cause that does, since it may hold a password. */
    @SuppressWarnings("UnusedException")
    static Address parse(String text) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw invalid();
        }
        boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
        if (!http || uri.getHost() == null || uri.getPort() > 0xffff) throw invalid();
        // A slash in a password can make the rest of it look like a path.
        if (uri.getRawQuery() != null
                || uri.getRawFragment() != null
                || uri.getRawPath().contains("@")) throw invalid();
        String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
        return new Address(
                uri.getScheme() + "://" + uri.getHost() + port
                        + uri.getRawPath().replaceAll("/+$", ""),
                uri.getUserInfo() == null ? null : basic(uri.getUserInfo()));
    }

    private static IllegalArgumentException invalid() {
        return new IllegalArgumentException(
                "a schema registry's URL must be like https://host:8081/path, with no query,"
                        + " no underscore in the host's name, and any user and password percent-encoded");
    }

    static String basic(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return url;
    }
}
