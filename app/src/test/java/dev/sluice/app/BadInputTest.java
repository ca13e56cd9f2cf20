package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.pipeline.DeadLetter;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The same input by each of the three ways in. */
class BadInputTest extends CommandFixture {
    private static final int MIB = 1 << 20;

    enum Way {
        FILE,
        STANDARD_INPUT,
        POST
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void everyFormLoadsLikeTheCleanOneAndBadMessagesStandAlone(Way way) throws Exception {
        String deep = "{\"id\":0,\"note\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}\n";
        String large = "{\"id\":0,\"note\":\"" + "x".repeat(17 * MIB) + "\"}\n";
        write(
                "in",
                "\uFEFF{\"id\":1}\r\n{\"id\":2}\r\n\n  \n[{\"id\":3},\n {\"id\":4}]\n{\n  \"id\": 5\n}\n{\"id\":\n"
                        + lines(6, 6) + deep + lines(7, 7) + large + "{\"id\":8}");

        feed(way);
        assertStoredOnce(8);
        assertThat(deadLetters())
                .extracting(DeadLetter::reason)
                .satisfiesExactlyInAnyOrder(
                        broken -> assertThat(broken).contains("JSON").doesNotContain("200"),
                        nested -> assertThat(nested).contains("200"),
                        oversized -> assertThat(oversized).contains("over 16 MiB"));
        assertThat(db.query("SELECT max(length(message)) FROM sluice_dead_letters")
                        .one(Long.class))
                .isEqualTo(large.strip().length());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FILE           | CSV     | looks like CSV
            STANDARD_INPUT | UTF-16  | UTF-16
            STANDARD_INPUT | all bad | none of its first 1,000 messages
            """)
    void refusesAnotherKindOfInput(Way way, String kind, String cause) throws Exception {
        Files.write(
                dir.resolve("in"),
                switch (kind) {
                    case "CSV" -> "id,note\n1,a\n".getBytes(UTF_8);
                    case "UTF-16" -> lines(1, 3).getBytes(UTF_16);
                    default -> (lines(-1000, -1) + lines(1, 3)).getBytes(UTF_8);
                });

        load(way).failsWith(1, cause);
        assertThat(ids()).isEmpty();
        assertThat(deadLetters()).isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            STANDARD_INPUT | CSV     | looks like CSV
            FILE           | UTF-16  | UTF-16
            FILE           | all bad | in:1:
            """)
    void refusesItByTheOtherWayToo(Way way, String kind, String cause) throws Exception {
        refusesAnotherKindOfInput(way, kind, cause);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void takesAGoodMessageAfter999BadOnes(Way way) throws Exception {
        write("in", lines(-999, -1) + lines(1, 1));

        feed(way);
        assertStoredOnce(1);
        assertThat(deadLetters()).hasSize(999);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"FILE", "STANDARD_INPUT"})
    void aMessageLargerThanTheHeapIsADeadLetter(Way way) throws Exception {
        long size = writeLargeMessages(1, 600);

        feed(way);
        assertStoredOnce(2);
        assertThat(deadLetters())
                .singleElement()
                .extracting(DeadLetter::reason)
                .asString()
                .contains("only its first 32 MiB");
        if (way == Way.FILE) return;
        try (Stream<Path> rests = Files.list(dir.resolve("sluice-data/oversized"))) {
            assertThat(rests.map(rest -> rest.toFile().length())).containsExactly(size - 32L * MIB);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"FILE", "STANDARD_INPUT"})
    void manyOversizedMessagesInARowFitTheHeap(Way way) throws Exception {
        writeLargeMessages(12, 33);

        feed(way);
        assertStoredOnce(2);
        assertThat(deadLetters()).hasSize(12);
    }

    @Tag("slow")
    @Test
    void theServiceOutlivesLargeBodies() throws Exception {
        Child service = run("10ms");
        writeLargeMessages(1, 600);
        assertThat(post(service, BodyPublishers.ofFile(dir.resolve("in")), "over")
                        .statusCode())
                .isEqualTo(413);

        writeLargeMessages(1, 31);
        for (int i = 0; i < 10; i++)
            assertThat(post(service, BodyPublishers.ofFile(dir.resolve("in")), "key" + i)
                            .statusCode())
                    .isEqualTo(200);
        service.await(() -> ids().size() == 20).terminate().endsWith(0);
        assertThat(deadLetters()).hasSize(10);
    }

    /** Writes them between two good ones, and returns the size of one. */
    private long writeLargeMessages(int count, int mebibytes) throws Exception {
        byte[] start = "{\"id\":0,\"note\":\"".getBytes(UTF_8);
        byte[] filler = "x".repeat(MIB).getBytes(UTF_8);
        try (OutputStream out = Files.newOutputStream(dir.resolve("in"))) {
            out.write(lines(1, 1).getBytes(UTF_8));
            for (int message = 0; message < count; message++) {
                out.write(start);
                for (int i = 0; i < mebibytes; i++) out.write(filler);
                out.write("\"}\n".getBytes(UTF_8));
            }
            out.write(lines(2, 2).getBytes(UTF_8));
        }
        return start.length + (long) mebibytes * MIB + 2;
    }

    /** Takes in the file, which has a bad message. */
    private void feed(Way way) throws Exception {
        if (way != Way.POST) {
            load(way).endsWith(3);
            return;
        }
        Child service = run("10ms");
        assertThat(post(service, BodyPublishers.ofFile(dir.resolve("in")), "key")
                        .statusCode())
                .isEqualTo(200);
        service.terminate().endsWith(0);
    }

    private Child load(Way way) throws Exception {
        return start(Worker.sluice("load", way == Way.FILE ? "in" : "-", "--table", "t")
                .redirectInput(dir.resolve("in").toFile()));
    }
}
