package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.RefusedException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnouncementTest {
    private static final String STORED =
            "sluice1 RESEND sluice-36-abc sluice-def 2s,10,11,2,a z,10 1,3w5e11264sgsf,1,0,5 rs,1,2,3";

    @Test
    void theFirstFormatIsReadAndWrittenUnchanged() {
        var windows = new Windows(1000, List.of(new Windows.Mark(1, 2, 3)));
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
