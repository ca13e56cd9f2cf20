package dev.sluice.app.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.Summary;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressBarTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0     | 0   | 0    |      | [------------------------------]   0%  0 rows  0 rows/s
            50000 | 0.5 | 2000 |      | [###############---------------]  50%  50,000 rows  25,000 rows/s
            1     | 1   | 1000 | down | [##############################] 100%  1 row  paused
            3000  |     | 1000 |      | 3,000 rows  3,000 rows/s
            """)
    void showsHowFarAndHowFast(long rows, Double done, long millis, String pause, String line) {
        var summary = new Summary(rows, 1, 0, 0, 0, Map.of(), Set.of(), pause);
        OptionalDouble fraction = done == null ? OptionalDouble.empty() : OptionalDouble.of(done);

        assertThat(ProgressBar.line(summary, fraction, Duration.ofMillis(millis)))
                .isEqualTo(line);
    }
}
