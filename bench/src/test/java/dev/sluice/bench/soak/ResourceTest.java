package dev.sluice.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResourceTest {
    @Test
    void aSteadyLeakFailsButAWarmUpOrASpikeDoesNot() {
        assertThat(Resource.DESCRIPTORS.isFlat(samples(i -> 100 + i))).isFalse();
        assertThat(Resource.DESCRIPTORS.isFlat(samples(i -> Math.min(100, 10 * i))))
                .isTrue();
        assertThat(Resource.DESCRIPTORS.isFlat(samples(i -> i == 39 ? 500 : 100)))
                .isTrue();
    }

    private static List<Double> samples(IntToDoubleFunction value) {
        return IntStream.range(0, 40).mapToDouble(value).boxed().toList();
    }
}
