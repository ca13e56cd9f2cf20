package dev.sluice.gateway.dialect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;

/** The parameters of a URL. Each is taken out as it is understood, and those that remain are settings. */
final class Parameters {
    /** One character for each byte, since a statement's data need not be text. */
    private final Map<String, String> values = new HashMap<>();

    Parameters(String queryString) {
        for (String pair : queryString.split("&", -1)) {
            if (pair.isEmpty()) continue;
            int equals = pair.indexOf('=');
            String name = decode(equals < 0 ? pair : pair.substring(0, equals));
            if (values.put(name, equals < 0 ? "" : decode(pair.substring(equals + 1))) != null)
                throw new NotQueueableException("a parameter is given twice");
        }
    }

    @SuppressWarnings("UnusedException") // The cause quotes the text, which may be a password.
    private static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded, ISO_8859_1);
        } catch (IllegalArgumentException e) {
            throw new NotQueueableException("the URL has a broken escape");
        }
    }

    /** The text of bytes that were read as one character each. */
    static String utf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    byte[] takeBytes(String name) {
        String value = values.remove(name);
        return value == null ? new byte[0] : value.getBytes(ISO_8859_1);
    }

    /** Empty if there is none. */
    String take(String name) {
        return new String(takeBytes(name), UTF_8);
    }

    /** Those whose names begin with the prefix, without it. */
    Map<String, String> takeAll(String prefix) {
        Map<String, String> taken = new HashMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(prefix)) taken.put(utf8(name.substring(prefix.length())), utf8(value));
        });
        values.keySet().removeIf(name -> name.startsWith(prefix));
        return taken;
    }
}
