package dev.sluice.pipeline;

import dev.sluice.tables.Marker;
import dev.sluice.tables.ServerIdentity;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One try at a batch: all that someone who has never seen the batch needs to settle it. Its size does not grow with the
 * number of tries.
 *
 * @param key the batch's first id
 * @param marker the id that this try's rows carry
 * @param holders the earlier ids that have rows
 * @param queryId that of the rows' insert; the dead letters' is derived from it
 * @param partitions how many source partitions this try covers
 * @param rows how many rows the last try that sent them all had
 * @param windows where the deduplication windows stood before the token was first used, if a resend can be proved safe
 */
record Attempt(
        Kind kind,
        long key,
        long marker,
        List<Long> holders,
        String token,
        String queryId,
        int partitions,
        int rows,
        Origin origin,
        @Nullable Windows windows) {

    enum Kind {
        /** All rows, under a new token, with none of them in the table. */
        FIRST,
        /** All rows again, under the same token. */
        RESEND,
        /** As {@link #FIRST}, but the views may have rows already, and are reported as unverified. */
        RESTART,
        /** The rows of the table partitions that have none yet, under a new token. */
        REPAIR,
        /** No rows: every message goes to the dead letters as unsure. */
        SET_ASIDE
    }

    /**
     * Where a try wrote, as hashes.
     *
     * @param table what holds the rows: the table, its path in Keeper, or those of its shards
     * @param marked whether the table had the marker column
     * @param routing what decides each row's table partition, or {@link #VARIES} if another try could decide otherwise
     * @param viewInput what decides the values that its views read, or {@link #NO_VIEWS}
     */
    record Origin(long server, long table, boolean marked, long routing, long viewInput) {
        static final long VARIES = 0;
        static final long NO_VIEWS = 0;

        boolean hasViews() {
            return viewInput != NO_VIEWS;
        }

        /** Whether the try went to the server with this id. Stored announcements may name it by its UUID alone. */
        boolean isAt(String serverId) {
            return server == Hashes.of(serverId) || server == Hashes.of(ServerIdentity.uuidOf(serverId));
        }

        /** The same rows and routing, for a try that goes to this server. */
        Origin at(String serverId) {
            return new Origin(Hashes.of(serverId), table, marked, routing, viewInput);
        }
    }

    /** Each split of a batch can add a holder. From this many on, its source partitions are settled one by one. */
    static final int MAX_SHARED_HOLDERS = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Seconds and random bits. Nothing comes from offsets, so a re-created topic or a second pipeline cannot collide. */
    static long freshId() {
        return Instant.now().getEpochSecond() << Marker.RANDOM_BITS | RANDOM.nextInt(Integer.MAX_VALUE);
    }

    static Instant timeOf(long id) {
        return Instant.ofEpochSecond(id >>> Marker.RANDOM_BITS);
    }

    static String freshQueryId() {
        return "sluice-" + UUID.randomUUID().toString().replace("-", "");
    }

    String lettersQueryId() {
        return queryId + "-dead";
    }

    /** Every id that may have rows. */
    List<Long> ids() {
        return Stream.concat(holders.stream(), Stream.of(marker)).distinct().toList();
    }
}
