package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts down to the byte at which a fault strikes. Not thread-safe. */
final class Trigger {
    /** The fault strikes after this many bytes of the chunk at hand. */
    record Strike(Fault fault, int offset) {}

    /** One char for each byte of the awaited text, so that {@link String#indexOf} can search binary data. */
    private final @Nullable String text;

    private final Fault fault;
    private final Direction direction;

    /** The end of what each connection has sent, in case the text spans two reads. */
    private final Map<ProxiedConnection, String> tails = new HashMap<>();

    private @Nullable ProxiedConnection sender;
    private long bytesLeft;

    Trigger(@Nullable String text, Fault fault, Direction direction, long afterBytes) {
        if (afterBytes < 0) {
            throw new IllegalArgumentException("afterBytes is " + afterBytes + ", but cannot be negative");
        }
        this.text = text == null ? null : new String(text.getBytes(UTF_8), ISO_8859_1);
        this.fault = fault;
        this.direction = direction;
        this.bytesLeft = afterBytes;
    }

    @Nullable
    Strike inspect(ProxiedConnection connection, Direction flow, byte[] chunk, int length) {
        int countFrom = 0; // Negative when the text began in an earlier chunk.
        if (text != null && sender == null && flow == Direction.TO_SERVER) {
            String tail = tails.getOrDefault(connection, "");
            String seen = tail + new String(chunk, 0, length, ISO_8859_1);
            int found = seen.indexOf(text);
            if (found < 0) {
                tails.put(connection, seen.substring(Math.max(0, seen.length() - text.length())));
                return null;
            }
            sender = connection;
            countFrom = found - tail.length();
        }
        if (flow != direction || (text != null && !connection.equals(sender))) {
            return null;
        }
        int counted = length - countFrom;
        if (bytesLeft >= counted) {
            bytesLeft -= counted;
            return null;
        }
        return new Strike(fault, (int) Math.max(0, countFrom + bytesLeft));
    }
}
