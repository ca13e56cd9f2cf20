package dev.sluice.pipeline.state;

import dev.sluice.pipeline.json.MessageSplitter;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;

/** A place in a file, and the message that is there. It only moves forward, as a compressed file can. */
final class FileCursor implements Message, AutoCloseable {
    private final FileContent content;
    private final String partition;
    private final FileChannel channel;
    private final InputStream text;
    private final MessageSplitter splitter;
    private boolean peeked;
    /** No message before this offset is still to come. */
    private long passed;

    FileCursor(FileContent content, String partition) throws IOException {
        this.content = content;
        this.partition = partition;
        channel = FileChannel.open(content.path());
        try {
            text = content.unpack(channel);
        } catch (IOException e) {
            channel.close();
            throw content.unreadable(e);
        }
        // The rest of an oversized message stays where it is, in the file.
        splitter = new MessageSplitter(text, (offset, bytes, from, length) -> {});
    }

    /** Moves to the next message, if there is one whose offset is below {@code end}. */
    boolean advance(long end) {
        try {
            if (!peeked && !splitter.next()) return false;
        } catch (IOException e) {
            throw content.unreadable(e);
        }
        peeked = splitter.offset() >= end;
        if (!peeked) passed = splitter.offset() + 1;
        return !peeked;
    }

    void skipTo(long offset) {
        while (offset > 0 && advance(offset)) {}
    }

    boolean hasPassed(long offset) {
        return passed > offset;
    }

    /** How many bytes of the file, as it is on disk, have been read. */
    long bytesRead() throws IOException {
        return channel.position();
    }

    @Override
    public String partition() {
        return partition;
    }

    @Override
    public long offset() {
        return splitter.offset();
    }

    @Override
    public byte[] array() {
        return splitter.array();
    }

    @Override
    public int start() {
        return splitter.start();
    }

    @Override
    public int length() {
        return splitter.length();
    }

    @Override
    public String position() {
        return content.path().getFileName() + ":" + splitter.line();
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
