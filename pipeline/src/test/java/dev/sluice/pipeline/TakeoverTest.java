package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.Attempt.Origin;
import dev.sluice.tables.Cluster.Activity;
import dev.sluice.tables.Placement;
import dev.sluice.tables.Replicas.Replica;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Server b decides whether it may settle a try that went to server a. */
class TakeoverTest {
    private static final String ZEROS = "00000000-0000-0000-0000-000000000000";

    // A star marks a server that runs the insert, and a question mark a replica with parts in doubt.
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the writer is done                      | a b  | a b  | 2 | a b | /ours  | true
            a third replica is down                 | a b  | a b  | 3 | a b | /ours  | true
            the writer was dropped                  | b c  | b c  | 2 | b c | /ours  | true
            the writer is still at work             | a* b | a b  | 2 | a b | /ours  | false
            the writer has a part in doubt          | a b  | a? b | 2 | a b | /ours  | false
            the writer is down                      | b c  | b c  | 3 | b c | /ours  | false
            the writer came back between two looks  | b    | a b  | 2 | a b | /ours  | false
            the writer is of another shard          | a b  | a b  | 2 | a b | /other | false
            a writer of another shard is down       | b c  | b c  | 2 | b c | /other | false
            the writer's dead letters are its own   | a b  | a b  | 2 | b   | /ours  | false
            this server's dead letters are its own  | a b  | a b  | 2 | a   | /ours  | false
            """)
    void anotherReplicaSettlesOnlyWhatIsShownToBeOver(
            String situation,
            String answering,
            String replicas,
            int total,
            String letters,
            String written,
            boolean safe) {
        List<Activity> activity = Stream.of(answering.split(" "))
                .map(word -> new Activity(word.substring(0, 1), word.endsWith("*")))
                .toList();
        var takeover = new Takeover(activity, replicas(replicas, "/ours", total), replicas(letters, "/letters", total));
        var origin = new Origin(Hashes.of("a"), Hashes.of(written), true, 1, 0);
        assertThat(takeover.isSafe(origin, new Placement("b", "/ours", true, null, "")))
                .as(situation)
                .isEqualTo(safe);
    }

    private static List<Replica> replicas(String words, String path, int total) {
        return Stream.of(words.split(" "))
                .map(word -> new Replica(word.substring(0, 1), path, word, total, !word.endsWith("?")))
                .toList();
    }

    @Test
    void enginesWithoutAUuidAreToldApartUnlessTheAnnouncementHasOnlyTheUuid() {
        var stored = new Origin(Hashes.of(ZEROS), 1, true, 1, 0);
        assertThat(stored.isAt(ZEROS + "/one")).isTrue();
        assertThat(stored.isAt("7a6c0f5d-70cf-4c03-bb41-ca0de154a1d5")).isFalse();
        assertThat(stored.at(ZEROS + "/one").isAt(ZEROS + "/one")).isTrue();
        assertThat(stored.at(ZEROS + "/one").isAt(ZEROS + "/other")).isFalse();
    }
}
