package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.client.proof.Ending;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.Attempt.Kind;
import dev.sluice.pipeline.Attempt.Origin;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Placement;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the next try at a shipment, from what the server can prove about the last one. The numbered rules are those of
 * docs/guarantee.md. An instance makes one decision, on one server.
 */
final class Settlement {
    /** Each resend that writes adds an id to the announcement, which must stay bounded. */
    static final int MAX_HOLDERS = 4;

    private final Target target;
    private final Table table;
    private final Shipment shipment;
    private final Batches batches;
    private final Guarantee guarantee;
    private final Tally tally;
    private Set<Place> stored = Set.of();

    Settlement(Target target, Table table, Shipment shipment, Batches batches, Guarantee guarantee, Tally tally) {
        this.target = target;
        this.table = table;
        this.shipment = shipment;
        this.batches = batches;
        this.guarantee = guarantee;
        this.tally = tally;
    }

    /** The try to make next, or empty if the shipment is delivered. */
    Optional<Plan> decide() throws IOException, InterruptedException {
        Attempt last = shipment.announced;
        if (last == null) return fromScratch(Kind.FIRST, shipment.key);
        awaitEnd(last);
        stored = target.storedVerdicts(last.key()).stream()
                .filter(shipment::contains)
                .collect(toSet());

        Ending ending = shipment.ending != null
                ? shipment.ending
                : target.loggedEnding(last).orElse(null);
        // A Distributed table logs rows as written when it passes them on, so the marker must bear its log out.
        if (ending instanceof Ending.Finished && (shipment.ending != null || !table.isSharded())) return finished(last);
        if (ending instanceof Ending.Failed failure && isRefusal(failure)) {
            // Remembered, because the batch no longer has the rows that showed it.
            ending = new Ending.Unsent();
            shipment.ending = ending;
        }
        boolean wroteNothing = ending instanceof Ending.Unsent || last.rows() == 0;
        // A table may take a batch twice here, but its rollup must still equal it.
        if (guarantee == Guarantee.AT_LEAST_ONCE
                && !wroteNothing
                && table.allViews().stream().anyMatch(view -> view.role() != View.Role.PLAIN)) reportViews(last.ids());
        if ((last.kind() == Kind.FIRST && wroteNothing) || guarantee == Guarantee.AT_LEAST_ONCE)
            return fromScratch(Kind.FIRST, nextMarker(last));
        String obstacle = table.placement().obstacle();
        if (!obstacle.isEmpty()) return setAside(last, "its batch is in doubt, and " + obstacle);
        if (hasMoved(last, table)) return moved(last);

        Map<Long, Target.Landed> landed = isMarked(last) ? target.landed(table, last.ids()) : Map.of();
        if (ending instanceof Ending.Finished && isFull(last, landed)) return Optional.empty();
        if (isDoubled(landed)) return setAsideAsDoubled(last);
        Optional<Plan> resend = resend(last, ending, landed);
        if (resend.isPresent()) return resend;
        if (isMarked(last)) return repair(last, landed);
        if (table.views().isEmpty() && isRoutedAlike(last) && Routing.replacesItself(batch().rows())) {
            return plan(next(Kind.REPAIR, last, nextMarker(last), List.of()), inDoubt(unstored()), Set.of()); // Rule 4.
        }
        return setAside(last, "the table has no marker column, and nothing else proves whether it holds this message");
    }

    /** Returns only if the try can store no more, and this server can tell what it did store. */
    private void awaitEnd(Attempt last) {
        boolean exact = guarantee == Guarantee.EXACTLY_ONCE
                || (guarantee == Guarantee.ONCE_OR_UNSURE
                        && table.placement().obstacle().isEmpty());
        Placement here = table.placement();
        if (exact && !here.obstacle().isEmpty()) throw new WaitException(table.name() + ": " + here.obstacle());
        if (exact
                && !last.origin().isAt(here.server())
                && !target.takeover(table, last).isSafe(last.origin(), here)) {
            target.leave();
            throw new WaitException("batch " + last.key() + " went to another server, and "
                    + (here.replicated()
                            ? "that one has not been shown to be done with it"
                            : "only that one can say what it stored"));
        }
        // The shards come last: until the insert has ended here, it can still begin on one of them.
        if (target.isRunning(last.queryId())
                || target.isRunning(last.lettersQueryId())
                || (exact && table.isSharded() && target.isRunningOnShards(table, last.queryId()))) {
            throw new WaitException("the last insert of batch " + last.key() + " is still running on the server");
        }
    }

    /** Rows may have gone with a table or a shard that is no longer there, so only finding all of them proves anything. */
    private Optional<Plan> moved(Attempt last) throws IOException, InterruptedException {
        if (!table.isSharded()) return setAside(last, "the table was replaced while its batch was in doubt");
        if (!isMarked(last) || !isFull(last, target.landed(table, last.ids())))
            return setAside(last, "the shards or their tables were changed while its batch was in doubt");
        reportViews(last.ids());
        return Optional.empty();
    }

    /** A try for which the table is known to hold nothing yet. Only a first one can be resent later. */
    private Optional<Plan> fromScratch(Kind kind, long marker) throws IOException, InterruptedException {
        Batch batch = batch();
        var origin = new Origin(
                Hashes.of(table.placement().server()),
                Hashes.of(table.placement().storage()),
                table.hasMarker(),
                Routing.of(batch.rows(), batches.decoding()),
                Routing.viewInput(table, batches.decoding()));
        boolean mayResend = kind == Kind.FIRST
                && guarantee != Guarantee.AT_LEAST_ONCE
                && (!table.hasMarker() || !table.views().isEmpty())
                && Routing.isStableInViews(batch.rows());
        Windows windows =
                mayResend ? reading().map(reading -> Windows.of(table, reading)).orElse(null) : null;
        var attempt = new Attempt(
                kind,
                shipment.key,
                marker,
                List.of(),
                Marker.freshToken(marker),
                Attempt.freshQueryId(),
                shipment.ranges.size(),
                batch.rows().size(),
                origin,
                windows);
        return plan(attempt, unstored(), Set.of());
    }

    /** Rule 1. A resend is done only if it was not stored a second time. */
    private Optional<Plan> finished(Attempt last) throws IOException, InterruptedException {
        if (last.kind() != Kind.RESEND) return Optional.empty();
        Windows windows = last.windows();
        boolean held = windows != null
                && reading().filter(now -> windows.stillHold(table, now)).isPresent();
        // A resend's rows carry an id of their own, so the table can answer for itself. Its views cannot.
        boolean doubled = !held && isMarked(last) && isDoubled(target.landed(table, last.ids()));
        // Asked last, since a table that took the place of this one would have shown nothing amiss.
        if (hasMoved(last, target.describe())) return moved(last);
        if (held) return Optional.empty();
        if (!isMarked(last))
            return setAside(
                    last, "its batch was sent again, and the deduplication window may have forgotten the first try");
        if (doubled) return setAsideAsDoubled(last);
        reportViews(last.ids());
        return Optional.empty();
    }

    /** Rule 2: the same rows under the same token, which also completes a view that missed them. */
    private Optional<Plan> resend(Attempt last, @Nullable Ending ending, Map<Long, Target.Landed> landed)
            throws IOException, InterruptedException {
        Windows windows = last.windows();
        boolean tokenIsTrue =
                ending != null && !(ending instanceof Ending.Failed failure && failure.mayBeStorageError());
        if (windows == null || !tokenIsTrue || !shipment.isWhole(last) || landed.size() >= MAX_HOLDERS)
            return Optional.empty();
        // The table would keep the first try's values, and a view that missed them would get others.
        if (!table.views().isEmpty() && last.origin().viewInput() != Routing.viewInput(table, batches.decoding()))
            return Optional.empty();
        Windows.Reading now =
                reading().filter(reading -> windows.allowResend(table, reading)).orElse(null);
        if (now == null || !isRoutedAlike(last) || batch().rows().size() != last.rows()) return Optional.empty();
        long marker = isMarked(last) ? Attempt.freshId() : last.marker();
        var attempt = new Attempt(
                Kind.RESEND,
                last.key(),
                marker,
                List.copyOf(landed.keySet()),
                last.token(),
                Attempt.freshQueryId(),
                last.partitions(),
                last.rows(),
                last.origin().at(table.placement().server()),
                windows.following(table, now));
        // Dead letters go first. If some are missing, no rows were ever sent.
        return plan(attempt, unstored(), Set.of());
    }

    /** Rule 3. The share of a block that a table partition of one shard gets is stored whole, so any row stands for it. */
    private Optional<Plan> repair(Attempt last, Map<Long, Target.Landed> landed)
            throws IOException, InterruptedException {
        long marker = nextMarker(last);
        reportViews(
                Stream.concat(last.ids().stream(), Stream.of(marker)).distinct().toList());
        if (landed.isEmpty()) return fromScratch(Kind.RESTART, marker);
        if (table.partitionKey().isEmpty()) return Optional.empty();
        if (!isRoutedAlike(last)) {
            boolean oneMoment = last.origin().routing() == Origin.VARIES && Routing.isOneMoment(batch().rows());
            return isFull(last, landed) || oneMoment
                    ? Optional.empty()
                    : setAside(
                            last, "its batch is stored in part, and the rest can no longer be told apart by partition");
        }
        Set<Long> skipped = landed.values().stream()
                .flatMap(rows -> rows.partitions().stream())
                .collect(toSet());
        List<Long> holders = landed.keySet().stream().filter(id -> id != marker).toList();
        return plan(next(Kind.REPAIR, last, marker, holders), inDoubt(unstored()), skipped);
    }

    /** Rule 5. */
    private Optional<Plan> setAside(Attempt last, String reason) throws IOException, InterruptedException {
        reportViews(last.ids());
        Batch batch = batches.rejectingAll(shipment, table, stored, reason);
        return Optional.of(new Plan(
                next(Kind.SET_ASIDE, last, last.marker(), last.holders()), batch, inDoubt(batch.verdicts()), Set.of()));
    }

    private Optional<Plan> setAsideAsDoubled(Attempt last) throws IOException, InterruptedException {
        return setAside(
                last,
                "its batch was sent again after the deduplication window forgot it; some rows are stored under each of the markers "
                        + last.ids());
    }

    /** Notes the rows that the table itself refuses, and says whether the failure was that refusal, which precedes any writing. */
    private boolean isRefusal(Ending.Failed failure) throws IOException, InterruptedException {
        if (!failure.mayBeOneRowsFault()) return false;
        Batch batch = batch();
        Target.Refusals refusals = target.refusals(batch.rows());
        refusals.reasons().forEach((row, reason) -> shipment.refused.put(batch.placeOf(row), reason));
        boolean explained = failure.code() == Ending.Failed.VIOLATED_CONSTRAINT
                || refusals.thrownCodes().contains(failure.code());
        return explained
                && !(table.isSharded() && failure.mayComeFromAShard())
                && !(failure.mayComeFromAView()
                        && requireNonNull(shipment.announced).origin().hasViews());
    }

    /** Another worker may be settling the rest of a split batch by the old id, and must not take these rows for its own. */
    private long nextMarker(Attempt last) {
        return shipment.isWhole(last) ? last.marker() : Attempt.freshId();
    }

    private Attempt next(Kind kind, Attempt last, long marker, List<Long> holders) {
        return new Attempt(
                kind,
                last.key(),
                marker,
                holders,
                Marker.freshToken(marker),
                Attempt.freshQueryId(),
                shipment.ranges.size(),
                last.rows(),
                last.origin().at(table.placement().server()),
                null);
    }

    private Optional<Plan> plan(Attempt attempt, List<Verdict> verdicts, Set<Long> skipped)
            throws IOException, InterruptedException {
        return Optional.of(new Plan(attempt, batch(), verdicts, skipped));
    }

    private static boolean hasMoved(Attempt last, Table now) {
        return last.origin().table() != Hashes.of(now.placement().storage());
    }

    private boolean isMarked(Attempt last) {
        return last.origin().marked() && table.hasMarker();
    }

    private boolean isRoutedAlike(Attempt last) throws IOException, InterruptedException {
        return last.origin().routing() != Origin.VARIES
                && last.origin().routing() == Routing.of(batch().rows(), batches.decoding());
    }

    /** A short count proves nothing, since rows get deleted. A full one does. */
    private static boolean isFull(Attempt last, Map<Long, Target.Landed> landed) {
        return landed.keySet().equals(Set.of(last.marker()))
                && requireNonNull(landed.get(last.marker())).rows() == last.rows();
    }

    /** No try writes to a table partition that has rows of an earlier one, unless a window forgot the token. */
    private static boolean isDoubled(Map<Long, Target.Landed> landed) {
        List<Long> partitions = landed.values().stream()
                .flatMap(rows -> rows.partitions().stream())
                .toList();
        return Set.copyOf(partitions).size() < partitions.size();
    }

    private Optional<Windows.Reading> reading() {
        List<TableName> tables = Windows.tablesOf(table);
        return tables.isEmpty() ? Optional.empty() : target.read(tables);
    }

    private void reportViews(List<Long> ids) {
        if (table.views().isEmpty()) return;
        target.reportUnverified(table, shipment.key, ids);
        tally.unverified(shipment.key, table.allViews().stream().map(View::name).toList());
    }

    private Batch batch() throws IOException, InterruptedException {
        return batches.of(shipment, table, stored);
    }

    private List<Verdict> unstored() throws IOException, InterruptedException {
        return batch().verdicts().stream()
                .filter(verdict -> !stored.contains(verdict.place()))
                .toList();
    }

    /** A message that is first rejected after rows of its batch landed may be among them. */
    private static List<Verdict> inDoubt(List<Verdict> verdicts) {
        return verdicts.stream().map(Verdict::inDoubt).toList();
    }
}
