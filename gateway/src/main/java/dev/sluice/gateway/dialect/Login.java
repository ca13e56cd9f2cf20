package dev.sluice.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** A sender's credentials. */
public record Login(String user, String password) {
    /** Who ClickHouse takes a sender for that gives no credentials. */
    public static final Login DEFAULT = new Login("", "");

    public Login {
        if (user.isEmpty()) user = "default";
    }

    /** Reads {@code user:password}. */
    public static Login parse(String pair) {
        String[] parts = pair.split(":", 2);
        return new Login(parts[0], parts.length == 2 ? parts[1] : "");
    }

    /** The value of an {@code Authorization} header. */
    public String basic() {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return user;
    }
}
