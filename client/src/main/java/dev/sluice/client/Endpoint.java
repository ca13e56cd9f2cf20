package dev.sluice.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's host and port. */
record Endpoint(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");

    /** No message repeats the text: from a mistyped URL, it may be part of a password. */
    static Endpoint parse(String text, boolean tls) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches())
            throw new IllegalArgumentException("each server of ClickHouse should be given as host or host:port");
        int port = parts.group(2) != null ? Integer.parseInt(parts.group(2)) : tls ? 9440 : 9000;
        if (port < 1 || port > 0xffff) throw new IllegalArgumentException("a port must be from 1 to 65535");
        return new Endpoint(parts.group(1), port);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }

    /** Whether it names this machine, where compression costs more than it saves. */
    boolean isLocal() {
        return host.matches("localhost|127(\\.\\d+){3}|\\[::1]");
    }
}
