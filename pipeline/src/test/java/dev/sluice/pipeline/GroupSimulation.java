package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ConnectionException;
import dev.sluice.pipeline.source.ReassignedException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Three workers share a scenario's messages as one consumer group. Their steps interleave, and any of them can stall. */
final class GroupSimulation {
    private static final int WORKERS = 3;

    private final Scenario scenario;
    private final Random random;
    private final ModelGroup group;
    private final Turns turns;
    private final int[] stalledUntil = new int[WORKERS];

    private GroupSimulation(Scenario scenario) {
        this.scenario = scenario;
        random = scenario.random;
        group = new ModelGroup(scenario, 2 + random.nextInt(4));
        turns = new Turns(WORKERS, random);
    }

    /** Runs until all is delivered and every worker has woken and ended, and checks the promise. */
    static void run(Scenario scenario) throws InterruptedException {
        var simulation = new GroupSimulation(scenario);
        simulation.turns.run(simulation::work);
        scenario.finish();
    }

    private void work(int index) throws InterruptedException {
        while (!group.isDelivered()) {
            ModelGroup.Member member = group.new Member(index, () -> step(index));
            try (var worker = new ModelWorker(scenario, member, () -> step(index))) {
                while (!group.isDelivered()) shift(index, member, worker);
            } catch (Crash crash) {
                assertThat(crash.getSuppressed()).isEmpty();
                group.expel(index);
            }
        }
        group.expel(index);
    }

    private void shift(int index, ModelGroup.Member member, ModelWorker worker) throws InterruptedException {
        try {
            worker.deliverFrom(worker.delivery.recover(member.checkpoints()));
            // A commit that came late may have set a partition back, which only a new shift finds.
            do step(index);
            while (member.isCurrent() && !group.isDelivered() && random.nextInt(20) > 0);
        } catch (ReassignedException | ConnectionException e) {
            // The next shift starts from what the group has.
        }
    }

    private void step(int index) {
        group.tick();
        if (Arrays.stream(stalledUntil).anyMatch(step -> step > scenario.steps()) && random.nextInt(10) == 0)
            scenario.server.timeOutOpenInserts();
        List<Event> events = scenario.step();
        if (events.contains(Event.REBALANCE)) group.rebalance();
        if (events.contains(Event.STALL)) {
            stalledUntil[index] = scenario.steps() + random.nextInt(300);
            group.expel(index);
        }
        if (!isAwake(index) || random.nextInt(5) == 0) turns.pass(index, this::isAwake);
    }

    private boolean isAwake(int index) {
        return stalledUntil[index] <= scenario.steps();
    }
}
