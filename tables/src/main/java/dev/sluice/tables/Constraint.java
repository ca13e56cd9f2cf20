package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** A CHECK constraint, which every inserted row must pass. */
public record Constraint(String name, String expression) {
    private static final String DEFINITION =
            "SELECT engine, engine_full, create_table_query FROM system.tables WHERE database = {database:String} AND name = {table:String}";

    private record Definition(String engine, String engineFull, String createTableQuery) {}

    /** The constraints of a table, and of its shards. No system table lists them, so they come from definitions. */
    public static List<Constraint> of(Queries db, TableName table) {
        List<Definition> definitions = new ArrayList<>(about(Reads.exact(db, DEFINITION), table));
        if (!definitions.isEmpty() && definitions.getFirst().engine.equals(Distribution.ENGINE)) {
            Distribution.parse(definitions.getFirst().engineFull)
                    .ifPresent(to -> definitions.addAll(Grants.ifAllowed(
                                    () -> about(to.cluster().onEachShard(db, DEFINITION), to.local()))
                            .orElse(List.of())));
        }
        return definitions.stream()
                .flatMap(definition -> in(definition.createTableQuery).stream())
                .distinct()
                .toList();
    }

    private static List<Definition> about(Query query, TableName table) {
        return SystemTables.about(query, table).list(Definition.class);
    }

    private static List<Constraint> in(String definition) {
        List<Constraint> constraints = new ArrayList<>();
        List<SqlToken> tokens = SqlToken.scan(definition);
        int depth = 0;
        int start = 0;
        for (int i = 0; i < tokens.size(); i++) {
            SqlToken token = tokens.get(i);
            if (depth == 1 && (token.isSymbol(',') || token.isSymbol(')'))) {
                if (i - start > 3
                        && tokens.get(start).isKeyword("CONSTRAINT")
                        && tokens.get(start + 2).isKeyword("CHECK")) {
                    constraints.add(new Constraint(
                            tokens.get(start + 1).text(),
                            definition.substring(
                                    tokens.get(start + 3).start(),
                                    tokens.get(i - 1).end())));
                }
                if (token.isSymbol(')')) break;
                start = i + 1;
            } else if (token.isSymbol('(') || token.isSymbol('[')) {
                if (depth++ == 0) start = i + 1;
            } else if (token.isSymbol(')') || token.isSymbol(']')) {
                depth--;
            }
        }
        return constraints;
    }
}
