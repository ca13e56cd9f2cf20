package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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
        List<SqlToken> tokens = SqlToken.scan(definition);
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).isSymbol('('))
                .limit(1)
                .boxed()
                .flatMap(opening -> Brackets.items(definition, tokens, opening).stream())
                .flatMap(item -> parse(item).stream())
                .toList();
    }

    private static Optional<Constraint> parse(String item) {
        List<SqlToken> tokens = SqlToken.scan(item);
        boolean checks = tokens.size() > 3
                && tokens.get(0).isKeyword("CONSTRAINT")
                && tokens.get(2).isKeyword("CHECK");
        return checks
                ? Optional.of(new Constraint(
                        tokens.get(1).text(), item.substring(tokens.get(3).start())))
                : Optional.empty();
    }
}
