package dev.sluice.bench.gateway;

import dev.sluice.broker.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The floor: nginx answering 200 to anything, and keeping nothing. */
record Nginx(Process process, int port) implements AutoCloseable {
    static Nginx start(Path dir) throws IOException {
        int port = Broker.freePort();
        String text = """
                daemon off; worker_processes auto; pid nginx.pid; error_log stderr;
                events { worker_connections 2048; }
                http {
                  access_log off; keepalive_requests 1000000000; client_max_body_size 0;
                  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
                  server { listen 127.0.0.1:%d backlog=1024; location / { return 200; } }
                }
                """.formatted(port);
        Path config = Files.writeString(dir.resolve("nginx.conf"), text);
        return new Nginx(
                new ProcessBuilder("nginx", "-p", dir.toString(), "-c", config.toString())
                        .inheritIO()
                        .start(),
                port);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
