package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sluice.pipeline.source.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeMessageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''  | '{"s":"'        | 16777217 | '"}'      | '~'  | 3
            ''  | '{"s":"'        | 33554432 | '"}'      | '~'  | 3
            ''  | '{"s":"'        | 33554433 | '"}'      | '~'  | 3
            ''  | '{"s":"'        | 40000000 | '"}'      | '~'  | 3
            '[' | '{"s":"'        | 40000000 | '"}'      | ','  | 1
            ''  | '{~  "s": "'    | 34000000 | '"~}'     | '~'  | 5
            """)
    void noByteIsLostAndTheNeighboursStay(
            String open, String head, int length, String tail, String between, int lastLine) throws IOException {
        byte[] before = bytes(open + "{}" + between + head);
        byte[] after = bytes(tail + between + "{}");
        int start = before.length - head.length();
        var input = new byte[start + length + between.length() + 2];
        Arrays.fill(input, (byte) 'x');
        System.arraycopy(before, 0, input, 0, before.length);
        System.arraycopy(after, 0, input, input.length - after.length, after.length);
        var random = new Random(length);
        var overflow = new CRC32();
        var splitter = new MessageSplitter(
                Split.inReads(input, () -> 1 + random.nextInt(300_000)), (offset, bytes, from, count) -> {
                    assertThat(offset).isEqualTo(start);
                    overflow.update(bytes, from, count);
                });

        assertThat(splitter.next()).isTrue();
        assertThat(splitter.next()).isTrue();
        int kept = Math.min(length, Message.MAX_KEPT_BYTES);
        assertThat(splitter.length()).isEqualTo(kept);
        assertThat(checksum(splitter.array(), splitter.start(), kept)).isEqualTo(checksum(input, start, kept));
        assertThat(overflow.getValue()).isEqualTo(checksum(input, start + kept, length - kept));
        assertThat(splitter.array().length).isLessThan(Message.MAX_KEPT_BYTES + (1 << 20));

        assertThat(splitter.next()).isTrue();
        assertThat(splitter.offset()).isEqualTo(input.length - 2);
        assertThat(splitter.line()).isEqualTo(lastLine);
        assertThat(splitter.next()).isFalse();
    }

    /** Until the splitter runs out of room, these lines could all be elements of the cut message. */
    @Test
    void aCutMessageGivesBackAllThatFollowsIt() throws IOException {
        String cut = "{\"list\":[";
        String line = "{\"s\":\"" + "x".repeat(100_000) + "\"},";
        int lines = 340;
        byte[] input = bytes(cut + ("\n" + line).repeat(lines));
        var splitter =
                new MessageSplitter(new ByteArrayInputStream(input), (offset, bytes, from, count) -> fail("overflow"));
        List<Integer> lengths = new ArrayList<>();
        while (splitter.next()) lengths.add(splitter.length());
        assertThat(lengths.removeFirst()).isEqualTo(cut.length());
        assertThat(lengths).hasSize(lines).containsOnly(line.length());
    }

    @Test
    void aHugeMessageThatIsCutEndsAtTheNextLine() throws IOException {
        byte[] input = bytes("{\"s\":\"" + "x".repeat(34_000_000) + "\n{}");
        var splitter = new MessageSplitter(new ByteArrayInputStream(input), (offset, bytes, from, count) -> {});
        assertThat(splitter.next()).isTrue();
        assertThat(splitter.next()).isTrue();
        assertThat(splitter.offset()).isEqualTo(input.length - 2);
        assertThat(splitter.line()).isEqualTo(2);
    }

    private static byte[] bytes(String text) {
        return text.replace('~', '\n').getBytes(UTF_8);
    }

    private static long checksum(byte[] bytes, int from, int length) {
        var crc = new CRC32();
        crc.update(bytes, from, length);
        return crc.getValue();
    }
}
