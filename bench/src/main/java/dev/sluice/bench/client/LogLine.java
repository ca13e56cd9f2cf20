package dev.sluice.bench.client;

/** A row that is all text. */
record LogLine(String host, String trace, String message) implements Digest.Part {
    @Override
    public long glance() {
        return (long) host.length() + trace.length() + message.length();
    }
}
