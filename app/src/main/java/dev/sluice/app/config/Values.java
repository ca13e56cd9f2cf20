package dev.sluice.app.config;

import static java.util.Map.entry;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as people write them in a configuration or on the command line. */
public final class Values {
    private static final Pattern AMOUNT = Pattern.compile("(\\d[\\d_]{0,14})\\s*([A-Za-z]*)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.ofEntries(
            entry("", 1L),
            entry("b", 1L),
            entry("kb", 1000L),
            entry("mb", 1_000_000L),
            entry("gb", 1_000_000_000L),
            entry("tb", 1_000_000_000_000L),
            entry("kib", 1L << 10),
            entry("mib", 1L << 20),
            entry("gib", 1L << 30),
            entry("tib", 1L << 40));

    private static final long MAX_AMOUNT = 1L << 50;

    private Values() {}

    /** Builds something from what the user wrote, and names the key or the option if that fails. */
    public static <T> T at(String name, Supplier<T> build) {
        try {
            return build.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
    }

    public static Duration duration(String text) {
        return Duration.ofMillis(amount(text, MILLIS, "a time such as 500ms, 30s or 10m"));
    }

    static long bytes(String text) {
        return amount(text, BYTES, "a size such as 64MiB or 10GiB");
    }

    static int count(String text) {
        return Math.clamp(amount(text, Map.of("", 1L), "a whole number"), 0, Integer.MAX_VALUE);
    }

    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        };
    }

    /** The constant that is spelled {@code text}, in lower case and with dashes. */
    public static <E extends Enum<E>> E choice(String text, Class<E> type) {
        Map<String, E> choices = new LinkedHashMap<>();
        for (E constant : type.getEnumConstants())
            choices.put(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant);
        E chosen = choices.get(text.toLowerCase(Locale.ROOT));
        if (chosen == null)
            throw new IllegalArgumentException("'" + text + "' is not one of " + String.join(", ", choices.keySet()));
        return chosen;
    }

    static InetSocketAddress address(String text) {
        Matcher parts = Pattern.compile("(.*):(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff)
            throw new IllegalArgumentException("'" + text + "' is not an address such as 127.0.0.1:8124");
        return new InetSocketAddress(
                parts.group(1).isEmpty() ? "0.0.0.0" : parts.group(1), Integer.parseInt(parts.group(2)));
    }

    private static long amount(String text, Map<String, Long> units, String expected) {
        Matcher parts = AMOUNT.matcher(text.strip());
        Long factor = parts.matches() ? units.get(parts.group(2).toLowerCase(Locale.ROOT)) : null;
        long number = factor == null ? 0 : Long.parseLong(parts.group(1).replace("_", ""));
        if (factor == null || number > MAX_AMOUNT / factor)
            throw new IllegalArgumentException("'" + text + "' is not " + expected);
        return number * factor;
    }
}
