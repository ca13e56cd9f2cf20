package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** A CHECK constraint, which every inserted row must pass. */
public record Constraint(String name, String expression) {
    private static final String DEFINITION =
            "SELECT create_table_query FROM system.tables WHERE database = {database:String} AND name = {table:String}";

    /** The constraints of a table. No system table lists them, so they come from its definition. */
    public static List<Constraint> of(Queries db, TableName table) {
        List<String> found = Reads.exact(db, DEFINITION)
                .param("database", table.database())
                .param("table", table.table())
                .list(String.class);
        return found.isEmpty() ? List.of() : in(found.getFirst());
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
