package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Messages of one partition, whose offsets count up from 0. */
public final class FixedSource implements Source {
    private final List<Message> messages;
    private volatile List<Checkpoint> saved = List.of();
    private int next;

    public FixedSource(List<Message> messages) {
        this.messages = messages;
    }

    @Override
    public List<Checkpoint> checkpoints() {
        return saved;
    }

    @Override
    public void seek(Map<String, Long> offsets) {
        next = offsets.values().stream().findAny().orElse(0L).intValue();
    }

    @Override
    public Message next(Duration wait) {
        return isExhausted() ? null : messages.get(next++);
    }

    @Override
    public boolean isExhausted() {
        return next == messages.size();
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) {
        for (long offset = range.from(); offset < range.to(); offset++) reader.accept(messages.get((int) offset));
    }

    @Override
    public void save(List<Checkpoint> checkpoints) {
        saved = checkpoints;
    }
}
