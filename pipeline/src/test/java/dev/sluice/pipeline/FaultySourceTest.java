package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import java.io.IOException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** An application's source may misread its contract. */
class FaultySourceTest extends OnServer {
    @Test
    void aRereadThatGoesPastItsRangeStoresNothingTwice() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(3, 1));
        crash(source, true);
        source.add(1, rows(4, 1).subList(3, 4));
        var inclusive = new HookedSource(source) {
            @Override
            public void reread(Range range, Consumer<Message> reader) throws IOException {
                super.reread(new Range(range.partition(), range.from(), range.to() + 1), reader);
            }
        };

        assertThatThrownBy(() -> load(inclusive)).hasMessageContaining("the source gave p0@3");
        load(source);
        assertThat(ids()).isEqualTo(upTo(4));
    }
}
