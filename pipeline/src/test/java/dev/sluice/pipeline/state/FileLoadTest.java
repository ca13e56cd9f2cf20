package dev.sluice.pipeline.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileLoadTest {
    private static final Table TABLE = table("t", "first");
    private static final List<String> LINES = List.of("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");

    @TempDir
    Path dir;

    private StateFolder state;
    private Path file;

    @BeforeEach
    void open() throws IOException {
        state = StateFolder.open(dir.resolve("state"));
        file = Files.write(dir.resolve("in.jsonl"), LINES);
    }

    @AfterEach
    void close() throws IOException {
        state.close();
    }

    @ParameterizedTest
    @CsvSource({"in.jsonl, 1", "in.gz, 1", "in.GZ, 3", "in.gz, 500", "in.zst, 1", "in.zst, 3"})
    void resumesAndRereadsAnywhere(String name, int members) throws IOException {
        var random = new Random(1);
        List<String> lines = IntStream.range(0, 30_000)
                .mapToObj(i -> "{\"id\":" + i + ",\"n\":" + random.nextLong() + "}")
                .toList();
        file = Files.write(dir.resolve(name), pack(name, lines, members));

        List<String> delivered = new ArrayList<>(deliver(TABLE, false, 12_345));
        delivered.addAll(deliver(TABLE, false, Integer.MAX_VALUE));
        assertThat(delivered).isEqualTo(lines);

        try (FileLoad load = state.load(file, TABLE, true)) {
            List<Long> offsets = new ArrayList<>();
            load.preview(message -> offsets.add(message.offset()));
            assertThat(load.progress()).isLessThan(1);
            for (int from : new int[] {100, 100, 200, 29_000, 0}) {
                List<String> again = new ArrayList<>();
                load.reread(
                        new Range(load.partition(), offsets.get(from), offsets.get(from + 99) + 1),
                        message -> again.add(message.text()));
                assertThat(again).isEqualTo(lines.subList(from, from + 100));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"in.gz", "in.zst"})
    void refusesAnArchiveThatIsCutAnywhereInAMember(String name) throws IOException {
        byte[] whole = pack(name, LINES, 2);
        byte[] text = pack("", LINES, 1);
        int firstMember = member(name, Arrays.copyOf(text, text.length / 2)).length;
        for (int length = 1; length < whole.length; length++) {
            if (length == firstMember) continue;
            file = Files.write(dir.resolve(name), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> state.load(file, TABLE, false), "cut at %d", length)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageStartingWith("cannot read " + file)
                    .hasMessageNotContaining("null");
        }
        Files.write(file, whole);
        assertThat(deliverAll()).isEqualTo(LINES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in.gz", "in.zst"})
    void neverGivesAMessageOfADamagedArchive(String name) throws IOException {
        byte[] whole = pack(name, LINES, 2);
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 2;
            file = Files.write(dir.resolve(name), damaged);
            FileLoad load;
            try {
                load = state.load(file, TABLE, false);
            } catch (RefusedException expected) {
                refused++;
                continue;
            }
            try (load) {
                List<String> texts = new ArrayList<>();
                load.preview(message -> texts.add(message.text()));
                assertThat(texts).as("damage at %d", at).isEqualTo(LINES);
            }
        }
        assertThat(refused).isGreaterThan(whole.length / 2);
    }

    @Test
    void aFinishedFileIsLoadedOnlyOnRequest() throws IOException {
        deliverAll();

        assertThat(wasFinished(TABLE)).isTrue();
        assertThat(deliver(TABLE, true, Integer.MAX_VALUE)).isEqualTo(LINES);
        assertThat(wasFinished(TABLE)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedSecondLoadResumesWithOrWithoutAgain(boolean again) throws IOException {
        deliverAll();
        deliver(TABLE, true, 1);

        assertThat(deliver(TABLE, again, Integer.MAX_VALUE)).isEqualTo(LINES.subList(1, 3));
    }

    @ParameterizedTest
    @CsvSource({"1, since it was partly loaded", "9, since it was loaded"})
    void refusesAChangedFileEvenWithTheSameSizeAndTime(int delivered, String reason) throws IOException {
        deliver(TABLE, false, delivered);
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.write(file, LINES.reversed()), time);

        assertThatThrownBy(this::deliverAll)
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("has changed", reason, "--again");
        assertThat(deliver(TABLE, true, Integer.MAX_VALUE)).isEqualTo(LINES.reversed());
    }

    @Test
    void anAnnouncedBatchCountsAsPartlyLoaded() throws IOException {
        try (FileLoad load = state.load(file, TABLE, false)) {
            load.save(List.of(new Checkpoint(load.partition(), 0, "under way")));
        }
        Files.write(file, LINES.reversed());

        assertThatThrownBy(this::deliverAll).hasMessageContaining("partly loaded");
    }

    @Test
    void aFileOfWhichNothingWasStoredMayChange() throws IOException {
        deliver(TABLE, false, 0);
        Files.write(file, LINES.reversed());

        assertThat(deliverAll()).isEqualTo(LINES.reversed());
    }

    @Test
    void aTouchedAndMovedFileResumes() throws IOException {
        deliver(TABLE, false, 1);
        file = Files.setLastModifiedTime(Files.move(file, dir.resolve("moved.jsonl")), FileTime.fromMillis(0));

        assertThat(deliverAll()).isEqualTo(LINES.subList(1, 3));
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        assertThat(wasFinished(TABLE)).isTrue();
    }

    @Test
    void refusesACopyOfAFinishedFile() throws IOException {
        deliverAll();
        file = Files.copy(file, dir.resolve("copy.jsonl"));

        assertThatThrownBy(this::deliverAll)
                .hasMessageContainingAll("copy.jsonl has the same content as", "in.jsonl", "--again");
    }

    @Test
    void followsTheTableAndNotItsName() throws IOException {
        deliverAll();

        assertThat(wasFinished(table("renamed", "first"))).isTrue();
        assertThat(deliver(table("t", "second"), false, Integer.MAX_VALUE)).isEqualTo(LINES);
    }

    @Test
    void announcesNothingOfAFileThatChangesOrGoesMeanwhile() throws IOException {
        try (FileLoad load = state.load(file, TABLE, false)) {
            List<Checkpoint> announcement = List.of(new Checkpoint(load.partition(), 0, "under way"));
            Files.write(file, LINES, StandardOpenOption.APPEND);
            assertThatThrownBy(() -> load.save(announcement))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("changed while");
            assertThatThrownBy(load::finish).isInstanceOf(RefusedException.class);

            Files.delete(file);
            assertThatThrownBy(() -> load.save(announcement))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("moved or removed");
        }
    }

    @Test
    void openingAnotherLoadKeepsThisOnesRecord() throws IOException {
        try (FileLoad load = state.load(file, TABLE, false)) {
            state.load(Files.writeString(dir.resolve("other.jsonl"), "{}"), TABLE, false)
                    .close();
            var checkpoint = new Checkpoint(load.partition(), 0, "under way");
            load.save(List.of(checkpoint));

            assertThat(load.checkpoints()).containsExactly(checkpoint);
        }
    }

    private boolean wasFinished(Table table) throws IOException {
        try (FileLoad load = state.load(file, table, false)) {
            return load.wasFinished();
        }
    }

    private List<String> deliverAll() throws IOException {
        return deliver(TABLE, false, Integer.MAX_VALUE);
    }

    /** Does what a pipeline does, and is interrupted after {@code limit} messages. */
    private List<String> deliver(Table table, boolean again, int limit) throws IOException {
        List<String> texts = new ArrayList<>();
        try (FileLoad load = state.load(file, table, again)) {
            long offset = load.checkpoints().getFirst().offset();
            load.seek(Map.of(load.partition(), offset));
            while (texts.size() < limit) {
                Message message = load.next(Duration.ZERO);
                if (message == null) break;
                texts.add(message.text());
                offset = message.offset() + 1;
            }
            load.save(List.of(new Checkpoint(load.partition(), offset, "")));
            if (load.isExhausted()) load.finish();
        }
        state.close();
        state = StateFolder.open(dir.resolve("state"));
        return texts;
    }

    /** The members of an archive end in the middle of lines. */
    private static byte[] pack(String name, List<String> lines, int members) throws IOException {
        byte[] text = (String.join("\n", lines) + "\n").getBytes(UTF_8);
        var packed = new ByteArrayOutputStream();
        for (long i = 0; i < members; i++) {
            packed.write(member(name, Arrays.copyOfRange(text, (int) (i * text.length / members), (int)
                    ((i + 1) * text.length / members))));
        }
        return packed.toByteArray();
    }

    private static byte[] member(String name, byte[] text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = name.matches("(?i).*gz")
                ? new GZIPOutputStream(bytes)
                : name.endsWith("zst") ? new ZstdOutputStream(bytes).setChecksum(true) : bytes) {
            out.write(text);
        }
        return bytes.toByteArray();
    }

    private static Table table(String name, String identity) {
        return new Table(
                new TableName("db", name), identity, "MergeTree", "", "", "", List.of(), List.of(), ZoneOffset.UTC);
    }
}
