package dev.sluice.gateway.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.json.JsonObject;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;

/**
 * What ClickHouse last said about a user.
 *
 * @param database its default one
 * @param settings those of its profile that change what is stored
 * @param evaluates whether it may have the server parse text apart from an insert, which queued expressions need
 * @param revoked whether the password has been refused since
 */
record Sender(String password, String database, Map<String, String> settings, boolean evaluates, boolean revoked) {
    static Sender parse(String text) {
        var json = new JsonObject(text);
        return new Sender(
                json.getString("password"),
                json.getString("database"),
                Route.texts(json.getJsonObject("settings")),
                json.getBoolean("evaluates"),
                json.getBoolean("revoked"));
    }

    /** It holds the password. */
    String text() {
        return new JsonObject()
                .put("password", password)
                .put("database", database)
                .put("settings", new JsonObject(new HashMap<>(settings)))
                .put("evaluates", evaluates)
                .put("revoked", revoked)
                .encode();
    }

    boolean hasPassword(String given) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), password.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "a sender";
    }
}
