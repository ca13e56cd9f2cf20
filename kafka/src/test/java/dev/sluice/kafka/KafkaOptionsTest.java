package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaOptionsTest {
    private static final KafkaOptions OPTIONS = KafkaOptions.of("kafka:9092", "g", "t");

    @ParameterizedTest
    @CsvSource({
        "group.protocol, consumer, expelled",
        "enable.auto.commit, true, once their rows are stored",
        "isolation.level, read_uncommitted, aborted",
        "auto.offset.reset, latest, silently",
        "partition.assignment.strategy, org.apache.kafka.clients.consumer.CooperativeStickyAssignor, all its partitions",
        "group.id, other, use group"
    })
    void refusesAPropertyThatWouldBreakThePromise(String name, String value, String reason) {
        assertThatThrownBy(() -> OPTIONS.withProperties(Map.of(name, value)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(name, reason);
    }

    @Test
    void takesAPinnedPropertyWithItsOwnValue() {
        assertThat(OPTIONS.withProperties(Map.of("enable.auto.commit", "False")).properties())
                .hasSize(1);
    }
}
