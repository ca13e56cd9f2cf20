package dev.sluice.pipeline;

import dev.sluice.client.ConnectionException;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.ReassignedException;
import dev.sluice.pipeline.source.Source;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A consumer group, as Kafka has been seen to behave: it refuses a commit only for its generation, stores it partition by
 * partition, and may store it after the member has stopped waiting.
 */
final class ModelGroup {
    private record Commit(int generation, Checkpoint checkpoint) {}

    private final Random random;
    private final Safeguard removed;
    private final List<Message> messages;
    private final Map<String, Checkpoint> committed = new TreeMap<>();
    private final Map<String, Integer> owners = new TreeMap<>();
    private final Set<Integer> members = new TreeSet<>();
    private final List<Commit> inFlight = new ArrayList<>();
    private int generation;

    ModelGroup(Scenario scenario, int partitions) {
        random = scenario.random;
        removed = scenario.server.removed;
        messages = ListSource.deal(0, partitions, Scenario.messages());
        messages.forEach(message -> committed.put(message.partition(), new Checkpoint(message.partition(), 0, "")));
    }

    void rebalance() {
        generation++;
        owners.clear();
        List<Integer> candidates = List.copyOf(members);
        if (!candidates.isEmpty())
            committed
                    .keySet()
                    .forEach(partition -> owners.put(partition, candidates.get(random.nextInt(candidates.size()))));
    }

    void expel(int worker) {
        members.remove(worker);
        rebalance();
    }

    /** Lets a commit that nobody waits for arrive. */
    void tick() {
        if (!inFlight.isEmpty() && random.nextInt(12) == 0) store(inFlight.removeFirst());
    }

    private boolean store(Commit commit) {
        if (commit.generation != generation && removed != Safeguard.FENCING_COMMITS_BY_GENERATION) return false;
        committed.put(commit.checkpoint.partition(), commit.checkpoint);
        return true;
    }

    boolean isDelivered() {
        return inFlight.isEmpty()
                && messages.stream()
                        .allMatch(message -> message.offset()
                                < committed.get(message.partition()).offset());
    }

    /** A worker's consumer. */
    final class Member implements Source {
        private final int worker;
        private final Runnable step;
        private final Deque<Message> unread = new ArrayDeque<>();
        private int held = -1;
        private boolean hasGivenUp = true;

        Member(int worker, Runnable step) {
            this.worker = worker;
            this.step = step;
        }

        boolean isCurrent() {
            return held == generation && !hasGivenUp;
        }

        @Override
        public List<Checkpoint> checkpoints() {
            boolean needsAGeneration = hasGivenUp && removed != Safeguard.A_NEW_GENERATION_AFTER_A_LOST_COMMIT;
            if (members.add(worker) || needsAGeneration) rebalance();
            hasGivenUp = false;
            held = generation;
            return committed.values().stream()
                    .filter(checkpoint -> owners.get(checkpoint.partition()) == worker)
                    .toList();
        }

        @Override
        public void seek(Map<String, Long> offsets) {
            unread.clear();
            messages.stream()
                    .filter(message -> message.offset() >= offsets.getOrDefault(message.partition(), Long.MAX_VALUE))
                    .forEach(unread::add);
        }

        @Override
        public Message next(Duration wait) {
            return unread.poll();
        }

        @Override
        public boolean isExhausted() {
            return unread.isEmpty();
        }

        @Override
        public void reread(Range range, Consumer<Message> reader) {
            messages.stream()
                    .filter(message -> range.contains(message.partition(), message.offset()))
                    .forEach(reader);
        }

        @Override
        public void save(List<Checkpoint> checkpoints) {
            Deque<Commit> unanswered = new ArrayDeque<>();
            checkpoints.forEach(checkpoint -> unanswered.add(new Commit(held, checkpoint)));
            try {
                for (step.run(); !unanswered.isEmpty(); step.run()) {
                    if (!store(unanswered.remove())) throw new ReassignedException("the commit is refused");
                }
            } catch (ConnectionException lost) {
                hasGivenUp = true;
                throw new ReassignedException("the commit has no answer");
            } finally {
                if (random.nextBoolean()) inFlight.addAll(unanswered);
            }
        }

        /** A member hears of a rebalance only with a later heartbeat. */
        @Override
        public void checkAssignment() {
            if (!isCurrent() && random.nextInt(3) == 0) throw new ReassignedException("the group has rebalanced");
        }
    }
}
