package dev.sluice.bench.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ChaosTest {
    @Test
    void nothingIsLostOrDoubledThroughTheQueue() throws Exception {
        assertPassed(new QueueChaos(1, 24).run());
    }

    @Test
    void nothingIsLostOrDoubledThroughKafka() throws Exception {
        assertPassed(new KafkaChaos(1, 16).run());
    }

    @Test
    void nothingIsLostOrDoubledThroughTheGateway() throws Exception {
        assertPassed(new GatewayChaos(1, 12).run());
    }

    private static void assertPassed(Outcome outcome) {
        assertThat(outcome.audit().stored().rows()).isPositive();
        assertThat(outcome.passed()).as("%s", outcome).isTrue();
    }
}
