package dev.sluice.tables.review;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A statement as the server's parser sees it.
 *
 * @param kind such as {@code Function}, {@code Identifier} or {@code AlterCommand}
 * @param name of the function, column or command
 */
record Tree(String kind, String name, String alias, List<Tree> children) {
    private static final Pattern LINE =
            Pattern.compile("( *)(\\S*) ?(.*?)(?: \\(alias (.*?)\\))?(?: \\(children \\d+\\))?", Pattern.DOTALL);

    static Tree of(Queries db, Statement statement) {
        List<Tree> path = new ArrayList<>();
        for (String text : explain(db, "AST " + statement.text())) {
            Matcher line = LINE.matcher(text);
            int depth = line.matches() ? line.group(1).length() : 0;
            // The rest of a name that has a line break.
            if (!path.isEmpty() && (depth == 0 || depth > path.size())) continue;
            var node = new Tree(
                    line.group(2), line.group(3), line.group(4) == null ? "" : line.group(4), new ArrayList<>());
            path.subList(depth, path.size()).clear();
            if (depth > 0) path.getLast().children.add(node);
            path.add(node);
        }
        return path.getFirst();
    }

    static List<String> explain(Queries db, String what) {
        return Reads.exact(db, "EXPLAIN " + what).setting("readonly", 2).list(String.class);
    }

    boolean is(String wanted) {
        return kind.equals(wanted);
    }

    /** This node and all below it, but not what is inside a subquery. */
    Stream<Tree> nodes() {
        return Stream.concat(
                Stream.of(this),
                is("Subquery") ? Stream.empty() : children.stream().flatMap(Tree::nodes));
    }

    List<Tree> arguments() {
        return is("Function") && !children.isEmpty() ? children.getFirst().children : List.of();
    }
}
