package dev.sluice.kafka;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One consumer of a group, as the source of one pipeline. Any number of them, in any number of processes, share the group's
 * partitions.
 *
 * {@snippet :
 * try (var source = KafkaSource.open(KafkaOptions.of("kafka:9092", "sluice-bets", "bets"), db, "bets")) {
 *     Pipeline.builder(db, "bets").build().run(source);
 * }
 * }
 */
public final class KafkaSource implements Source, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    private final KafkaOptions options;
    private final Ledger ledger;
    private final Rereader rereader;

    private @Nullable Clients clients;
    private volatile @Nullable Holding holding;
    private boolean hasLookedForTopics;
    /** Set while none of the topics exists, which must not look like a quiet one. */
    private volatile @Nullable String nothingToRead;

    private record Clients(Member member, Topics topics) {}

    private KafkaSource(KafkaOptions options, Ledger ledger) {
        this.options = options;
        this.ledger = ledger;
        rereader = new Rereader(options);
        List<String> unknown = ClientProperties.unknown(options);
        if (!unknown.isEmpty()) LOG.warn("{}: Kafka's client has no properties named {}", options.group(), unknown);
    }

    /**
     * A source that joins the group when its pipeline runs.
     *
     * @param db where it records which partitions it has loaded
     * @param table the pipeline's table
     */
    public static KafkaSource open(KafkaOptions options, ClickHouse db, String table) {
        return new KafkaSource(options, new Ledger(db, TableName.parse(table)));
    }

    /** The topics that a source would read now. It asks for them and for the group's offsets, and joins no group. */
    public static List<String> findTopics(KafkaOptions options) throws IOException {
        try (var topics = new Topics(options)) {
            topics.checkGroup();
            Pattern pattern = options.pattern();
            List<String> wanted = pattern == null
                    ? options.topics()
                    : topics.names().stream().filter(pattern.asMatchPredicate()).toList();
            return topics.ids(wanted).keySet().stream().sorted().toList();
        } catch (KafkaException e) {
            throw Failures.translate(options, e);
        }
    }

    @Override
    public List<Checkpoint> checkpoints() throws IOException {
        Clients connected = connect();
        Member member = connected.member;
        member.health().checkAlive();
        Tenure tenure = member.tenure();
        Set<String> assigned = Partitions.topicsOf(tenure.partitions);
        if (member.health().hasJoined() && (!hasLookedForTopics || nothingToRead != null))
            reportMissingTopics(connected.topics);
        Map<String, String> topicIds = connected.topics.ids(assigned);
        if (!topicIds.keySet().containsAll(assigned))
            throw new IOException("a topic among " + assigned + " has been deleted");
        holding = new Holding(options, member, connected.topics, tenure, topicIds);
        if (assigned.isEmpty()) return List.of();
        List<Checkpoint> checkpoints =
                new StartingPoints(options, member, connected.topics, ledger).of(tenure, topicIds);
        tenure.lag.reached(checkpoints);
        return checkpoints;
    }

    private void reportMissingTopics(Topics topics) throws IOException {
        Set<String> found = topics.names();
        hasLookedForTopics = true;
        nothingToRead = null;
        Pattern pattern = options.pattern();
        List<String> missing = options.topics().stream()
                .filter(topic -> !found.contains(topic))
                .toList();
        if (pattern != null && found.stream().noneMatch(pattern.asMatchPredicate()))
            nothingToRead = "no topic matches " + pattern + " yet";
        else if (pattern == null && missing.equals(options.topics()))
            nothingToRead = "there is no topic " + String.join(" or ", missing) + " yet";
        else
            missing.forEach(
                    topic -> LOG.warn("{}: there is no topic {}; it is read once it is made", options.group(), topic));
    }

    private Clients connect() throws IOException {
        if (clients != null) return clients;
        Topics topics = null;
        try {
            topics = new Topics(options);
            clients = new Clients(new Member(options), topics);
            clients.member.start();
            return clients;
        } catch (KafkaException e) {
            if (topics != null) topics.close();
            String reason = Health.describe(options, e);
            // A broker's name may be unknown for as long as the broker is down.
            if (reason.contains("No resolvable bootstrap urls")) throw new IOException(reason, e);
            throw new RefusedException(reason, e);
        }
    }

    @Override
    public void seek(Map<String, Long> offsets) throws IOException {
        holding().seek(offsets);
    }

    @Override
    public @Nullable Message next(Duration wait) throws IOException, InterruptedException {
        Message message = holding().next(wait);
        if (message == null && nothingToRead != null) throw new IOException(nothingToRead);
        return message;
    }

    @Override
    public boolean isExhausted() {
        return false;
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        rereader.read(range, holding()::bridge, reader);
    }

    @Override
    public void save(List<Checkpoint> checkpoints) throws IOException {
        holding().save(checkpoints);
    }

    @Override
    public void checkAssignment() {
        holding().check();
    }

    /** In offsets, for this consumer's partitions. It is unknown during a rebalance. */
    @Override
    public OptionalLong lag() {
        Holding held = holding;
        return held == null ? OptionalLong.empty() : held.lag();
    }

    private Holding holding() {
        return requireNonNull(holding, "checkpoints() comes first");
    }

    /** Leaves the group. Call it once the pipeline has returned. */
    @Override
    public void close() {
        rereader.close();
        if (clients == null) return;
        clients.member.close();
        clients.topics.close();
    }
}
