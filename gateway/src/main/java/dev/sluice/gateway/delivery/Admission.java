package dev.sluice.gateway.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.gateway.dialect.NotQueueableException;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Leave for the requests of one shape to enter the queue. It chooses the route of each. */
final class Admission {
    private static final Format VALUES = Format.named("Values");
    private static final Format NATIVE = Format.named("Native");
    /** What only the server's SQL parser can read: comments, quoted names and heredocs. */
    private static final Pattern MORE_SQL = Pattern.compile("--|/[*/]|[#\"`$]");

    /** @param problem why the request will be a dead letter, if that is known already */
    record Choice(Route route, int rows, @Nullable String problem) {}

    /** A route for the requests that pass a trial. Without a route, they must go to ClickHouse itself. */
    private record Option(Trial trial, @Nullable Route route) {}

    private final Route fallback;
    private final List<Option> options;
    private final @Nullable String notQueueable;
    /** The definition of the table that it was made for; empty if that is not known. */
    private final String definition;

    private Admission(Route fallback, List<Option> options, @Nullable String notQueueable, String definition) {
        this.definition = definition;
        this.fallback = fallback;
        this.options = options;
        this.notQueueable = notQueueable;
    }

    static Admission notQueueable(Route route, String reason) {
        return new Admission(route, List.of(), reason, "");
    }

    /** For a table that cannot be seen just now. */
    static Admission unseen(Route route, Sender sender) {
        return new Admission(
                isIn(VALUES, route) && sender.evaluates() ? route.withExpressions() : route, List.of(), null, "");
    }

    /** @throws RefusedException if Sluice cannot write this format to the table */
    static Admission of(Route asked, Sender sender, Table table, String definition, Queries converter) {
        Route route = asked.boundTo(Layout.of(table), TokenWatch.ownerOf(table));
        FormatDecoding decoding = route.joined().orElse(null);
        if (decoding == null) {
            route.decoding(converter).into(new Rows(table));
            return new Admission(route, List.of(), null, definition);
        }
        if (!isIn(VALUES, route))
            return new Admission(route, List.of(new Option(new Trial(table, decoding), route)), null, definition);
        List<Option> options = new ArrayList<>();
        // A direct insert evaluates any literal that is not plainly of its column's type, so only exact ones count.
        FormatDecoding literals = FormatDecoding.exact(VALUES).columns(route.columns());
        if (literals.fits(table)) options.add(new Option(new Trial(table, literals), route));
        Route evaluated = route.withExpressions();
        options.add(new Option(new Trial(table, evaluated.decoding(converter)), sender.evaluates() ? evaluated : null));
        return new Admission(sender.evaluates() ? evaluated : route, options, null, definition);
    }

    boolean isQueueable() {
        return notQueueable == null;
    }

    TableName table() {
        return fallback.table();
    }

    boolean isFor(String tableDefinition) {
        return definition.equals(tableDefinition);
    }

    private static boolean isIn(Format format, Route route) {
        return Format.find(route.format()).filter(format::equals).isPresent();
    }

    Choice choose(InsertRequest request) {
        if (notQueueable != null) throw new NotQueueableException(notQueueable);
        String problem = null;
        for (Option option : options) {
            try {
                int rows = option.trial.countRows(request);
                if (option.route != null) return new Choice(option.route, rows, null);
                throw new NotQueueableException(
                        "it has expressions, and " + fallback.user() + " lacks the grant CREATE TEMPORARY TABLE");
            } catch (BadMessageException e) {
                problem = requireNonNull(e.getMessage());
            }
        }
        return new Choice(fallback, 0, problem);
    }

    /** As {@link #choose}, for a request that did not fit an older description of its table. */
    Choice chooseAgain(InsertRequest request) {
        Choice choice = choose(request);
        if (choice.problem == null) return choice;
        // The Python client ends a block with junk to abort an insert, and counts on an error.
        if (isIn(NATIVE, fallback)) throw Refusal.badData(choice.problem);
        if (isIn(VALUES, fallback)
                && MORE_SQL.matcher(new String(request.body(), request.start(), request.length(), ISO_8859_1))
                        .find()) throw new NotQueueableException("its Values may hold comments or quoted names");
        return choice;
    }
}
