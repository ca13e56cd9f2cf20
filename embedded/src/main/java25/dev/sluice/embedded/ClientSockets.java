package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Hangs up on ClickHouse's clients. At a stop it waits 5 seconds for any open connection, even an idle one, and then
 * exits without flushing its logs.
 */
final class ClientSockets {
    private ClientSockets() {}

    /** Only reading ends, so a statement that has arrived whole can still be answered. */
    static void stopReading(Endpoint endpoint) throws IOException {
        try (var descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path entry : descriptors) {
                int descriptor = Integer.parseInt(entry.getFileName().toString());
                int port = Libc.localPortIfConnected(descriptor).orElse(0);
                if (port == endpoint.port() || port == endpoint.httpPort()) {
                    Libc.shutdownInput(descriptor);
                }
            }
        }
    }
}
