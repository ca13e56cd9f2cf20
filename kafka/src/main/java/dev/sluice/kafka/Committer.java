package dev.sluice.kafka;

import dev.sluice.pipeline.source.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidCommitOffsetSizeException;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits offsets, on the polling thread. A commit without an answer may still arrive after later ones, and would undo them.
 * So none is ever repeated, as {@code commitSync} would do: the tenure ends, and the next generation fences it out.
 */
final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    /** A commit is one record batch of about 1 MB at most, and an announcement has up to 1,000 characters. */
    private static final int PARTITIONS_A_REQUEST = 400;

    private final KafkaConsumer<?, ?> consumer;
    private final KafkaOptions options;
    private final Consumer<Tenure> rejoin;
    private int unanswered;

    Committer(KafkaConsumer<?, ?> consumer, KafkaOptions options, Consumer<Tenure> rejoin) {
        this.consumer = consumer;
        this.options = options;
        this.rejoin = rejoin;
    }

    /** Completes {@code answer} once all offsets are stored, or when one request fails. A later poll brings that about. */
    void commit(Tenure tenure, Map<TopicPartition, OffsetAndMetadata> offsets, CompletableFuture<Boolean> answer) {
        if (!tenure.isHeld()) {
            // No poll comes while the tenure ends. The generation is about to change, so repeating is safe.
            requests(offsets).forEach(request -> Member.undisturbed(() -> sync(request)));
            answer.complete(true);
            return;
        }
        List<Map<TopicPartition, OffsetAndMetadata>> requests = requests(offsets);
        var left = new AtomicInteger(requests.size());
        for (Map<TopicPartition, OffsetAndMetadata> request : requests) {
            consumer.commitAsync(request, (ignored, failure) -> {
                unanswered--;
                if (failure != null) answer.completeExceptionally(verdict(tenure, failure));
                else if (left.decrementAndGet() == 0) answer.complete(true);
            });
            unanswered++;
        }
    }

    boolean isWaiting() {
        return unanswered > 0;
    }

    /** Collects the answers that are due, where no poll can. */
    void finishWaiting() {
        try {
            if (isWaiting()) Member.undisturbed(() -> sync(Map.of()));
        } catch (KafkaException unanswerable) {
            // Whoever waits for one gives up when the tenure is over.
        }
    }

    private boolean sync(Map<TopicPartition, OffsetAndMetadata> offsets) {
        consumer.commitSync(offsets, ClientProperties.PATIENCE);
        return true;
    }

    private RuntimeException verdict(Tenure tenure, Exception failure) {
        rejoin.accept(tenure);
        if (failure instanceof OffsetMetadataTooLarge || failure instanceof InvalidCommitOffsetSizeException) {
            return new RefusedException(
                    Health.describe(options, failure)
                            + "; Sluice needs an offset.metadata.max.bytes of 1100 or more, and" + " commits of 512 KB",
                    failure);
        }
        LOG.info(
                "{}: a commit failed, so this consumer joins anew: {}",
                options.group(),
                Health.describe(options, failure));
        return Tenure.ended();
    }

    private static List<Map<TopicPartition, OffsetAndMetadata>> requests(
            Map<TopicPartition, OffsetAndMetadata> offsets) {
        List<Map<TopicPartition, OffsetAndMetadata>> requests = new ArrayList<>();
        offsets.forEach((partition, offset) -> {
            if (requests.isEmpty() || requests.getLast().size() == PARTITIONS_A_REQUEST) requests.add(new HashMap<>());
            requests.getLast().put(partition, offset);
        });
        return requests;
    }
}
