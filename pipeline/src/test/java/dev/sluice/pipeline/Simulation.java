package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ConnectionException;
import dev.sluice.pipeline.source.Checkpoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One worker at a time takes a scenario's messages to the model, and another starts whenever it crashes. */
final class Simulation {
    private final Scenario scenario;
    private final ListSource source = new ListSource() {
        @Override
        public void save(List<Checkpoint> checkpoints) throws IOException {
            // Partitions are saved one by one, as a Kafka commit can be.
            for (Checkpoint checkpoint : checkpoints) {
                sourceStep();
                assertThat(checkpoint.announcement()).hasSizeLessThan(500);
                super.save(List.of(
                        scenario.server.removed == Safeguard.ANNOUNCING
                                ? new Checkpoint(checkpoint.partition(), checkpoint.offset(), "")
                                : checkpoint));
            }
            sourceStep();
        }
    };

    private Simulation(Scenario scenario) {
        this.scenario = scenario;
        source.add(1 + scenario.random.nextInt(3), Scenario.messages());
    }

    /** Runs workers until one finishes, and checks the promise. */
    static void run(Scenario scenario) throws InterruptedException {
        var simulation = new Simulation(scenario);
        while (!simulation.work()) scenario.server.tick();
        scenario.finish();
    }

    private boolean work() throws InterruptedException {
        try (var worker = new ModelWorker(scenario, source, scenario::step)) {
            // The partitions of a batch may go to different workers, each of which settles its own share.
            List<Checkpoint> checkpoints = source.checkpoints();
            int split = scenario.random.nextBoolean() ? 0 : scenario.random.nextInt(checkpoints.size() + 1);
            Map<String, Long> offsets =
                    new HashMap<>(worker.delivery.recover(checkpoints.subList(split, checkpoints.size())));
            offsets.putAll(worker.delivery.recover(checkpoints.subList(0, split)));
            worker.deliverFrom(offsets);
            return true;
        } catch (Crash crash) {
            assertThat(crash.getSuppressed()).isEmpty();
            return false;
        }
    }

    private void sourceStep() throws IOException {
        try {
            scenario.step();
        } catch (ConnectionException e) {
            throw new IOException(e);
        }
    }
}
