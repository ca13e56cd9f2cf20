package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** A message that a splitter found. Its text has one character for each byte. */
record Split(long offset, long line, String text) {
    static List<Split> of(String input) throws IOException {
        return all(new MessageSplitter(input.getBytes(ISO_8859_1)));
    }

    static List<Split> of(String input, IntSupplier readSizes) throws IOException {
        return all(
                new MessageSplitter(inReads(input.getBytes(ISO_8859_1), readSizes), (offset, bytes, from, length) -> {
                    throw new AssertionError("nothing here is that large");
                }));
    }

    static InputStream inReads(byte[] input, IntSupplier readSizes) {
        return new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                return super.read(bytes, offset, Math.min(length, readSizes.getAsInt()));
            }
        };
    }

    private static List<Split> all(MessageSplitter splitter) throws IOException {
        List<Split> all = new ArrayList<>();
        while (splitter.next()) {
            String text = new String(splitter.array(), splitter.start(), splitter.length(), ISO_8859_1);
            all.add(new Split(splitter.offset(), splitter.line(), text));
        }
        return all;
    }
}
