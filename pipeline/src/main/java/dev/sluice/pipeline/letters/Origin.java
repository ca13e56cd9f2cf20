package dev.sluice.pipeline.letters;

/**
 * What the letters that are decoded alike have in common.
 *
 * @param route {@code load} for a file or standard input, the queue's name for the gateway's inserts, and otherwise empty
 */
public record Origin(String pipeline, String table, String route) {
    /** Finds the route in a letter's row. */
    static final String ROUTE =
            "multiIf(startsWith(source, '{'), toString(source), match(source, '^(file-[0-9a-f-]{36}$|stdin:)'), 'load', '')";

    public boolean isLoad() {
        return route.equals("load");
    }

    public boolean isGateway() {
        return route.startsWith("{");
    }
}
