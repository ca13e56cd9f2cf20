package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.List;

/** Just enough of the native protocol to log in and then sit idle. */
final class NativeLogin implements AutoCloseable {
    private static final int HELLO = 0;

    private final Socket socket;
    private final boolean accepted;

    NativeLogin(int port, String user, String password) throws IOException {
        var hello = new ByteArrayOutputStream();
        // The packet's type, an empty client name, version 1.1, and revision 54429, which needs no addendum.
        hello.writeBytes(new byte[] {HELLO, 0, 1, 1, (byte) 0x9d, (byte) 0xa9, 0x03});
        for (String field : List.of("default", user, password)) {
            byte[] bytes = field.getBytes(UTF_8);
            hello.write(bytes.length);
            hello.writeBytes(bytes);
        }
        socket = new Socket(Endpoint.address(), port);
        hello.writeTo(socket.getOutputStream());
        accepted = socket.getInputStream().read() == HELLO;
    }

    static boolean succeeds(int port, String user, String password) throws IOException {
        try (var login = new NativeLogin(port, user, password)) {
            return login.accepted();
        }
    }

    boolean accepted() {
        return accepted;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
