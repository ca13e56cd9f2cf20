package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Brokers hold these texts, so they must stay readable. */
class NoteTest {
    @ParameterizedTest
    @CsvSource({
        "sluice-kafka1 Aq-x starting, true, ''",
        "sluice-kafka1 Aq-x delivered, false, ''",
        "sluice-kafka1 Aq-x sluice1 FIRST a b, false, sluice1 FIRST a b"
    })
    void readsTheFirstFormat(String metadata, boolean starting, String announcement) {
        Note note = Note.parse(metadata).orElseThrow();
        assertThat(note.topicId()).isEqualTo("Aq-x");
        assertThat(note.isStarting()).isEqualTo(starting);
        assertThat(note.announcement()).isEqualTo(announcement);
        assertThat(note.at(7).metadata()).isEqualTo(metadata);
    }

    @Test
    void refusesALaterFormat() {
        assertThatThrownBy(() -> Note.parse("sluice-kafka2 id x")).hasMessageContaining("newer Sluice");
    }
}
