package dev.sluice.app.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.json.MessageSplitter;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.QueueFullException;
import dev.sluice.pipeline.state.StateFolder;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves the messages of a stream into a queue, and ends the queue when the stream ends. */
final class InputFeeder {
    private static final Logger LOG = LoggerFactory.getLogger(InputFeeder.class);
    private static final int PARCEL_BYTES = 4 << 20;
    private static final Duration RETRY = Duration.ofMillis(200);

    private final InputStream in;
    private final LocalQueue queue;
    private final String name;
    private final OpeningCheck opening;
    private final Path state;
    private final String started = Long.toString(Instant.now().getEpochSecond());
    private Parcel parcel = new Parcel(0);
    /** The parcel that is being written while the next one fills, and the queue's answer to it. */
    private Parcel offered = new Parcel(0);

    private CompletableFuture<Boolean> answer = CompletableFuture.completedFuture(true);
    private boolean checking = true;

    InputFeeder(InputStream in, LocalQueue queue, String name, OpeningCheck opening, Path state) {
        this.in = in;
        this.queue = queue;
        this.name = name;
        this.opening = opening;
        this.state = state;
    }

    CompletableFuture<Void> start() {
        var done = new CompletableFuture<Void>();
        Thread.ofPlatform().daemon().name("sluice-input").start(() -> {
            try {
                feed();
                done.complete(null);
            } catch (IOException | RuntimeException | Error e) {
                done.completeExceptionally(e);
            } finally {
                queue.source(name).end();
            }
        });
        return done;
    }

    private void feed() throws IOException {
        var flushingWhenQuiet = new FilterInputStream(in) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (!checking && isQuiet()) flush();
                return super.read(bytes, offset, length);
            }
        };
        var splitter = new MessageSplitter(flushingWhenQuiet, this::keepOverflow);
        try {
            split(splitter);
        } finally {
            awaitAnswer(); // The queue must not end under a parcel, even if the input fails.
        }
    }

    private void split(MessageSplitter splitter) throws IOException {
        while (splitter.next()) {
            if (checking) {
                byte[] message =
                        Arrays.copyOfRange(splitter.array(), splitter.start(), splitter.start() + splitter.length());
                checking = opening.isStillOpen(Message.of("line", splitter.line(), message));
            }
            parcel.add(splitter.array(), splitter.start(), splitter.length());
            if (parcel.size() >= PARCEL_BYTES) offer();
        }
        if (checking) opening.end();
        flush();
    }

    /** A fast writer leaves a pipe empty for a moment too, and an fsync for each pipeful would be slow. */
    private boolean isQuiet() throws IOException {
        for (int look = 0; look < 10 && in.available() == 0; look++) LockSupport.parkNanos(100_000);
        return in.available() == 0;
    }

    private void flush() throws IOException {
        if (parcel.count() > 0) offer();
        awaitAnswer();
    }

    private void offer() throws IOException {
        awaitAnswer();
        offered = parcel;
        answer = queue.offer(name, offered, null);
        parcel = new Parcel(Math.min(offered.size() + offered.size() / 64, 2 * PARCEL_BYTES));
    }

    private void awaitAnswer() throws IOException {
        while (true) {
            try {
                answer.join();
                return;
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof QueueFullException))
                    throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
                LockSupport.parkNanos(RETRY.toNanos());
                answer = queue.offer(name, offered, null);
            }
        }
    }

    /** A stream cannot be read again, so what a dead letter has no room for goes to a file. */
    private void keepOverflow(long messageOffset, byte[] bytes, int from, int length) throws IOException {
        Path file = StateFolder.create(state.resolve("oversized")).resolve(started + "-" + messageOffset);
        if (Files.notExists(file))
            LOG.warn("a message is over 32 MiB; what its dead letter has no room for is in {}", file);
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            out.write(bytes, from, length);
        }
    }
}
