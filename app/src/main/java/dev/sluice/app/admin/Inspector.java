package dev.sluice.app.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.sluice.app.admin.Report.Inspection;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.UnverifiedViews;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import dev.sluice.tables.doctor.Checkup;
import dev.sluice.tables.doctor.Parts;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Asks ClickHouse about the tables: in the background, seldom, and only while somebody looks. */
final class Inspector {
    /** The rest after a look, for each table, so that many tables cost the server no more than a few. */
    private static final Duration REST = Duration.ofSeconds(5);

    private static final int LONGEST_RESTS = 60;
    /** The server's logs can be large, so the checks that read them are left to the command. */
    private static final Set<Check> CHECKS = EnumSet.complementOf(EnumSet.of(Check.TINY_INSERTS, Check.ASYNC_FAILURES));

    record Results(@Nullable Long at, @Nullable String problem, Map<String, Inspection> byPipeline) {}

    private final ClickHouse db;
    private final Changes server;
    private final Catalog catalog = new Catalog();
    private final AtomicBoolean looking = new AtomicBoolean();
    private volatile Results results = new Results(null, null, Map.of());
    private volatile long dueAt = System.nanoTime();

    Inspector(ClickHouse db) {
        this.db = db;
        server = Changes.on(db);
    }

    /** What the last look found. It starts another if that is due. */
    Results latest(Map<String, Activity> pipelines) {
        if (!pipelines.isEmpty() && System.nanoTime() - dueAt >= 0 && looking.compareAndSet(false, true))
            Thread.ofVirtual().name("sluice-inspector").start(() -> look(pipelines));
        return results;
    }

    private void look(Map<String, Activity> pipelines) {
        try {
            Map<String, DeadLetters.Count> letters =
                    DeadLetters.counts(db).stream().collect(toMap(DeadLetters.Count::pipeline, count -> count));
            List<UnverifiedViews.Count> views = UnverifiedViews.counts(db);
            Map<String, Inspection> found = new HashMap<>();
            pipelines.forEach((name, activity) -> found.put(
                    name,
                    inspect(
                            activity.table(),
                            letters.getOrDefault(name, new DeadLetters.Count(name, 0, 0)),
                            views.stream()
                                    .filter(view -> view.pipeline().equals(name))
                                    .collect(toMap(UnverifiedViews.Count::view, UnverifiedViews.Count::batches)))));
            results = new Results(System.currentTimeMillis(), null, found);
            rest(Math.min(pipelines.size(), LONGEST_RESTS));
        } catch (RuntimeException e) {
            results = new Results(results.at, reason(e), results.byPipeline);
            rest(1);
        } finally {
            looking.set(false);
        }
    }

    private void rest(int times) {
        dueAt = System.nanoTime() + times * REST.toNanos();
    }

    private Inspection inspect(TableName name, DeadLetters.Count letters, Map<String, Long> views) {
        try {
            Parts parts =
                    Parts.nearestToLimit(server, catalog.describe(db, name)).orElse(null);
            List<Finding> findings = new Checkup(server, CHECKS).examine(List.of(name));
            return new Inspection(parts, letters.all(), letters.unsure(), views, findings, null);
        } catch (ConnectionException e) {
            throw e; // Each of the other tables would wait for the same failure.
        } catch (RuntimeException e) {
            return new Inspection(null, letters.all(), letters.unsure(), views, List.of(), reason(e));
        }
    }

    private static String reason(Exception failure) {
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
