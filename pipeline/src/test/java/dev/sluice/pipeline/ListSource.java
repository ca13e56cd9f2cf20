package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.decode.TestRecord;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A source in memory, as an application might write one. Its checkpoints outlive a pipeline, and partitions take turns. */
class ListSource implements Source {
    private final List<Message> messages = new CopyOnWriteArrayList<>();
    private final Map<String, Checkpoint> saved = new ConcurrentHashMap<>();
    private Map<String, Long> start = Map.of();
    private int next;
    private volatile boolean endless;

    static ListSource of(String... messages) {
        return of(List.of(messages));
    }

    static ListSource of(List<String> messages) {
        var source = new ListSource();
        source.add(1, messages);
        return source;
    }

    /** Deals messages out to partitions. A message's offset is its index among all of them, so each partition has gaps. */
    void add(int partitions, List<String> texts) {
        messages.addAll(deal(messages.size(), partitions, texts));
    }

    static List<Message> deal(int first, int partitions, List<String> texts) {
        return IntStream.range(0, texts.size())
                .mapToObj(i -> Message.of(
                        "p" + (first + i) % partitions, first + i, texts.get(i).getBytes(UTF_8)))
                .toList();
    }

    /** One partition of a broker, in which a message's offset is its index. */
    static ListSource ofBytes(List<byte[]> bodies) {
        var source = new ListSource();
        bodies.forEach(body -> source.messages.add(new TestRecord(source.messages.size(), 0, null, List.of(), body)));
        return source;
    }

    /** Makes the source wait for more messages, instead of being exhausted. */
    void setEndless(boolean value) {
        endless = value;
    }

    @Override
    public List<Checkpoint> checkpoints() {
        return List.copyOf(new TreeMap<>(saved).values());
    }

    @Override
    public void seek(Map<String, Long> offsets) {
        start = Map.copyOf(offsets);
        next = 0;
    }

    @Override
    public Message next(Duration wait) throws InterruptedException {
        while (next < messages.size()) {
            Message message = messages.get(next++);
            if (message.offset() >= start.getOrDefault(message.partition(), 0L)) return message;
        }
        if (endless) Thread.sleep(wait);
        return null;
    }

    @Override
    public boolean isExhausted() {
        return !endless && next == messages.size();
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        Checkpoint checkpoint = saved.get(range.partition());
        assertThat(checkpoint == null ? 0 : checkpoint.offset())
                .as("acknowledged messages are never asked for")
                .isLessThanOrEqualTo(range.from());
        messages.stream()
                .filter(message -> range.contains(message.partition(), message.offset()))
                .forEach(reader);
    }

    @Override
    public void save(List<Checkpoint> checkpoints) throws IOException {
        checkpoints.forEach(checkpoint -> saved.put(checkpoint.partition(), checkpoint));
    }
}
