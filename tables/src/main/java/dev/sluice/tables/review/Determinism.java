package dev.sluice.tables.review;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Reads;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Dialect;
import dev.sluice.tables.ServerIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what each replica would compute for itself, and so perhaps differently. */
final class Determinism {
    static final String FUNCTIONS_ONCE = "mutations_execute_nondeterministic_on_initiator";
    static final String SUBQUERIES_ONCE = "mutations_execute_subqueries_on_initiator";

    private static final String DEFINITION =
            "SELECT create_query FROM system.functions WHERE lower(name) = {name:String} AND create_query != ''";

    private static final Pattern BARE_CALL = Pattern.compile(
            "(?i)current_?(timestamp|date|time|user|database|schema)|localtime(stamp)?|utc_?timestamp|curdate|now|today");

    /** With the setting {@code remedy}, the server replaces it by its value first. That is empty if it cannot. */
    record Cause(String what, String remedy) {}

    private final Queries db;
    private final Dialect dialect;
    private final Map<String, List<String>> definitions = new HashMap<>();

    Determinism(Queries db) {
        this.db = db;
        dialect = new Catalog().dialect(db, ServerIdentity.of(db).version());
    }

    /** Within a part of the statement's tree. */
    List<Cause> causes(Statement statement, Tree part) {
        List<Cause> causes = new ArrayList<>();
        long subqueries = part.nodes().filter(node -> node.is("Subquery")).count();
        boolean ofASet = part.nodes()
                .filter(node -> node.name().matches("(?i)(global)?(not)?(null)?in|exists")
                        && !node.arguments().isEmpty())
                .anyMatch(test -> test.arguments().getLast().is("Subquery"));
        if (subqueries > 0) causes.add(new Cause("a subquery", ofASet ? "" : SUBQUERIES_ONCE));
        Set<String> functions = part.nodes()
                .filter(node -> node.is("Function"))
                .map(node -> node.name().toLowerCase(Locale.ROOT))
                .collect(toSet());
        for (String function : new TreeSet<>(dialect.varying(db, functions))) {
            List<String> defined = definitions.computeIfAbsent(
                    function,
                    name -> Reads.exact(db, DEFINITION).param("name", name).list(String.class));
            if (defined.isEmpty()) {
                List<String> calls = statement.callsOf(function);
                boolean constant = !calls.isEmpty() && calls.stream().allMatch(this::isConstant);
                causes.add(new Cause(calls.isEmpty() ? function : calls.getFirst(), constant ? FUNCTIONS_ONCE : ""));
            } else {
                // The server puts the body of a function that is written in SQL in its place.
                var body = new Statement(defined.getFirst());
                causes.addAll(causes(body, Tree.of(db, body)));
            }
        }
        return causes;
    }

    /** The names in it that can stand for such a call without its brackets, unless a column has the name. */
    static Stream<String> bareCalls(Tree part) {
        return part.nodes()
                .filter(node -> node.is("Identifier"))
                .map(Tree::name)
                .filter(BARE_CALL.asMatchPredicate());
    }

    /** Asks the analyzer, because running the call could have effects. */
    private boolean isConstant(String call) {
        try {
            return Tree.explain(db, "QUERY TREE SELECT " + call + " SETTINGS allow_experimental_analyzer = 1").stream()
                    .map(String::strip)
                    .dropWhile(line -> !line.startsWith("LIST "))
                    .skip(1)
                    .limit(1)
                    .anyMatch(line -> line.startsWith("CONSTANT "));
        } catch (ServerException readsAColumn) {
            return false;
        }
    }
}
