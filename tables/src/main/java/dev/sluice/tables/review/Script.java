package dev.sluice.tables.review;

import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.List;

/** Splits a file of SQL into its statements. */
final class Script {
    record Entry(int line, Statement statement) {}

    private Script() {}

    /** Whether a quote or a comment is left open, and so swallows the rest. */
    static boolean isUnclosed(String script) {
        List<SqlToken> tokens = SqlToken.scan(script + "\n;");
        return tokens.isEmpty() || tokens.getLast().start() <= script.length();
    }

    static List<Entry> split(String script) {
        List<SqlToken> tokens = SqlToken.scan(script);
        List<Entry> entries = new ArrayList<>();
        int line = 1;
        int counted = 0;
        for (int first = 0, i = 0; i <= tokens.size(); i++) {
            // EXPLAIN would cover only the first half of "a PARALLEL WITH b".
            boolean parallel = i + 1 < tokens.size()
                    && tokens.get(i).isKeyword("PARALLEL")
                    && tokens.get(i + 1).isKeyword("WITH");
            if (i < tokens.size() && !tokens.get(i).isSymbol(';') && !parallel) continue;
            if (i > first) {
                int start = tokens.get(first).start();
                line += (int) script.substring(counted, start)
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
                counted = start;
                entries.add(new Entry(
                        line,
                        new Statement(script.substring(start, tokens.get(i - 1).end()))));
            }
            first = i + (parallel ? 2 : 1);
        }
        return entries;
    }
}
