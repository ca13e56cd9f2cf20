package dev.sluice.client;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** The plain bytes of a TLS socket, with an {@link #available} that also sees what has not been decrypted yet. */
final class TlsInput extends PushbackInputStream {
    private final Socket tcp;

    TlsInput(Socket tls, Socket tcp) throws IOException {
        super(tls.getInputStream());
        this.tcp = tcp;
    }

    @Override
    public int available() throws IOException {
        int decrypted = super.available();
        if (decrypted > 0 || tcp.getInputStream().available() == 0) return decrypted;
        // What waits may be half a record, or one of TLS's own such as a new key, so the read must not block.
        tcp.setSoTimeout(1);
        try {
            int next = read();
            if (next >= 0) unread(next);
            return 1; // At the end of the stream, too, a read does not wait.
        } catch (SocketTimeoutException e) {
            return 0;
        } finally {
            tcp.setSoTimeout(0);
        }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        // After a byte that was pushed back, the superclass would wait for more.
        return super.read(bytes, offset, pos < buf.length ? Math.min(1, length) : length);
    }
}
