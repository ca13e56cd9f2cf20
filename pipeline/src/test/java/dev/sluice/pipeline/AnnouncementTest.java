package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Marker;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnouncementTest {
    private static final String STORED =
            "sluice1 RESEND sluice-36-abc sluice-def 2s,10,11,2,a z,10 1,3w5e11264sgsf,1,0,5 rs,1,2,3";

    @Test
    void theFirstFormatIsReadAndWrittenUnchanged() {
        var windows = new Windows(1000, List.of(new Windows.Mark(1, 2, 3)), OptionalLong.empty());
        var attempt = new Attempt(
                Attempt.Kind.RESEND,
                36,
                37,
                List.of(35L, 36L),
                "sluice-36-abc",
                "sluice-def",
                2,
                10,
                new Attempt.Origin(1, -1, true, 0, 5),
                windows);
        assertThat(Announcement.parse(STORED)).isEqualTo(new Announcement(100, attempt));
        assertThat(new Announcement(100, attempt).text()).isEqualTo(STORED);
    }

    @Test
    void theLongestOnesAreUnderAThousandCharacters() {
        var mark = new Windows.Mark(-1, -1, Long.MAX_VALUE);
        var windows = new Windows(Long.MAX_VALUE, Collections.nCopies(Windows.MAX_MARKS, mark), OptionalLong.of(-1));
        for (Announcement longest :
                List.of(longest(Settlement.MAX_HOLDERS, windows), longest(Attempt.MAX_SHARED_HOLDERS + 1, null))) {
            assertThat(longest.text()).hasSizeLessThan(1000);
            assertThat(Announcement.parse(longest.text())).isEqualTo(longest);
        }
    }

    @Test
    void aBatchThatWasSplitVeryOftenIsNotSplitAgain() {
        assertThat(pendingInThreePartitions(Attempt.MAX_SHARED_HOLDERS - 1)).hasSize(1);
        assertThat(pendingInThreePartitions(Attempt.MAX_SHARED_HOLDERS)).hasSize(3);
    }

    private static List<Shipment> pendingInThreePartitions(int holders) {
        String text = longest(holders, null).text();
        return Shipment.pending(Stream.of("a", "b", "c")
                .map(partition -> new Checkpoint(partition, 0, text))
                .toList());
    }

    private static Announcement longest(int holders, Windows windows) {
        long most = Long.MAX_VALUE;
        var attempt = new Attempt(
                Attempt.Kind.SET_ASIDE,
                most,
                most,
                Collections.nCopies(holders, most),
                Marker.freshToken(most),
                Attempt.freshQueryId(),
                Integer.MAX_VALUE,
                Integer.MAX_VALUE,
                new Attempt.Origin(-1, -1, true, -1, -1),
                windows);
        return new Announcement(most, attempt);
    }

    @Test
    void theHashesThatItHoldsNeverChange() {
        // The start of the SHA-256 of "abc".
        assertThat(Hashes.of("abc")).isEqualTo(0xba7816bf8f01cfeaL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sluice2 FIRST",
                "sluice1 FIRST a b",
                "someone else's metadata",
                "sluice1 LATER a b 1,1,1,1,1 - 1,1,1,1,1 -"
            })
    void anythingElseIsRefusedAndNotSkipped(String text) {
        assertThatThrownBy(() -> Announcement.parse(text))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("cannot read the announcement");
    }
}
