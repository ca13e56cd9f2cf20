package dev.sluice.client;

/** A server's host and port. */
record Endpoint(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }

    /** Whether it names this machine, where compression costs more than it saves. */
    boolean isLocal() {
        return host.matches("localhost|127(\\.\\d+){3}|\\[::1]");
    }
}
