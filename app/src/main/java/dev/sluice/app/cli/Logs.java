package dev.sluice.app.cli;

import java.util.Map;

/** How much a command logs, on standard error. Call one of these before anything logs. */
public final class Logs {
    private static final String PREFIX = "org.slf4j.simpleLogger.";

    public enum Format {
        TEXT,
        JSON
    }

    private Logs() {}

    public static void warningsOnly() {
        configure("warn", false);
    }

    public static void forAService(Format format) {
        if (format == Format.JSON) JsonLogs.install();
        configure("info", true);
        // It prints a stack trace for each connection that arrives while the gateway closes.
        System.getProperties().putIfAbsent(PREFIX + "log.io.netty.bootstrap.ServerBootstrap", "error");
    }

    private static void configure(String level, boolean withTime) {
        Map.of(
                        "defaultLogLevel",
                        level,
                        // Kafka's client logs each failed connection. A pause tells the same once.
                        "log.org.apache.kafka",
                        "off",
                        "showThreadName",
                        "false",
                        "showLogName",
                        "false",
                        "showDateTime",
                        Boolean.toString(withTime),
                        "dateTimeFormat",
                        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX")
                .forEach((name, value) -> System.getProperties().putIfAbsent(PREFIX + name, value));
    }
}
