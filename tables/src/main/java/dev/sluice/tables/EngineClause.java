package dev.sluice.tables;

import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the parts of a {@link Table#engineClause}, which the server has formatted. */
public final class EngineClause {
    private static final Set<String> LAST_CLAUSES = Set.of("TTL", "SETTINGS");

    private EngineClause() {}

    /** The text of each of the engine's arguments. */
    public static List<String> arguments(String clause) {
        return Expressions.arguments(clause);
    }

    /** The settings that the table names itself, without quotes. */
    public static Map<String, String> settings(String clause) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String setting : list(clause, "SETTINGS")) {
            List<SqlToken> tokens = SqlToken.scan(setting);
            String value = tokens.size() == 3
                    ? tokens.getLast().text()
                    : setting.substring(setting.indexOf('=') + 1).strip();
            settings.put(tokens.getFirst().text(), value);
        }
        return settings;
    }

    /** What stands between the commas of the TTL. A rule with GROUP BY can be several of these. */
    public static List<String> ttl(String clause) {
        return list(clause, "TTL");
    }

    private static List<String> list(String clause, String keyword) {
        List<String> items = new ArrayList<>();
        int start = -1;
        int depth = 0;
        for (SqlToken token : SqlToken.scan(clause)) {
            depth += Brackets.nesting(token);
            boolean opens = token.kind() == SqlToken.Kind.WORD && LAST_CLAUSES.contains(token.text());
            if (depth > 0 || !(opens || token.isSymbol(','))) continue;
            if (start >= 0) items.add(clause.substring(start, token.start()).strip());
            start = (opens ? token.text().equals(keyword) : start >= 0) ? token.end() : -1;
        }
        if (start >= 0) items.add(clause.substring(start).strip());
        return items;
    }
}
