package dev.sluice.pipeline;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Passes every call on to a source, so that a test can override one. */
class HookedSource implements Source {
    private final Source source;

    HookedSource(Source source) {
        this.source = source;
    }

    @Override
    public List<Checkpoint> checkpoints() throws IOException {
        return source.checkpoints();
    }

    @Override
    public void seek(Map<String, Long> offsets) throws IOException {
        source.seek(offsets);
    }

    @Override
    public Message next(Duration wait) throws IOException, InterruptedException {
        return source.next(wait);
    }

    @Override
    public void checkAssignment() {
        source.checkAssignment();
    }

    @Override
    public boolean isExhausted() {
        return source.isExhausted();
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        source.reread(range, reader);
    }

    @Override
    public void save(List<Checkpoint> checkpoints) throws IOException {
        source.save(checkpoints);
    }
}
