package dev.sluice.app.cli;

import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.StateFolder;
import java.io.IOException;
import java.nio.file.Path;

/** A state folder and its queue, which open and close together. */
public record LocalState(StateFolder folder, LocalQueue queue) implements AutoCloseable {
    public static LocalState open(Path dir, long queueBytes) throws IOException {
        StateFolder folder = StateFolder.open(dir);
        try {
            return new LocalState(folder, folder.queue(queueBytes));
        } catch (IOException e) {
            folder.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        queue.close();
        folder.close();
    }
}
