package dev.sluice.client;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Acts when one read or write has waited too long. A call only notes the time, and one alarm looks at that now and then:
 * a socket's own time-out would cost system calls or a timer for each read, and does not cover writes.
 */
final class Watchdog {
    private static final long NOT_WAITING = Long.MIN_VALUE;
    /** A slow peer that keeps taking pieces of this size is not a silent one. */
    private static final int WRITE_BYTES = 128 << 10;

    private final long limitNanos;
    private final Runnable action;
    private volatile long waitingSince = NOT_WAITING;
    private volatile @Nullable Alarm alarm;
    private volatile boolean stopped;

    Watchdog(Duration limit, Runnable action) {
        limitNanos = limit.toNanos();
        this.action = action;
    }

    void start() {
        if (stopped) return;
        long since = waitingSince;
        long left = since == NOT_WAITING ? limitNanos : limitNanos - (System.nanoTime() - since);
        if (left <= 0) action.run();
        else alarm = new Alarm(Duration.ofNanos(left), this::start);
    }

    void stop() {
        stopped = true;
        Alarm last = alarm;
        if (last != null) last.cancel();
    }

    InputStream watch(InputStream source) {
        return new FilterInputStream(source) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                waitingSince = System.nanoTime();
                try {
                    return in.read(bytes, offset, length);
                } finally {
                    waitingSince = NOT_WAITING;
                }
            }
        };
    }

    OutputStream watch(OutputStream sink) {
        return new FilterOutputStream(sink) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    for (int done = 0; done < length; ) {
                        int count = Math.min(WRITE_BYTES, length - done);
                        waitingSince = System.nanoTime();
                        out.write(bytes, offset + done, count);
                        done += count;
                    }
                } finally {
                    waitingSince = NOT_WAITING;
                }
            }
        };
    }
}
