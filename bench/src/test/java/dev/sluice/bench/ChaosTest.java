package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ChaosTest {
    @Test
    @Tag("slow")
    void nothingIsLostOrDoubledInAShortRun() throws IOException, InterruptedException {
        Chaos.Outcome outcome = new Chaos(1, 24, System.out).run();
        assertThat(outcome.audit().stored().rows()).isPositive();
        assertThat(outcome.passed()).as("%s", outcome).isTrue();
    }
}
