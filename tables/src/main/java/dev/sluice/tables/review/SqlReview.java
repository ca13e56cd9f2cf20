package dev.sluice.tables.review;

import dev.sluice.client.Queries;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import java.util.ArrayList;
import java.util.List;

/** Judges SQL by a server's parser, functions, tables and settings. */
public final class SqlReview {
    private final Queries db;
    private final boolean assumeReplicas;

    private SqlReview(Queries db, boolean assumeReplicas) {
        this.db = db;
        this.assumeReplicas = assumeReplicas;
    }

    /** For a production server that is like this one, but whose tables are Replicated. */
    public static SqlReview likeButReplicated(Queries development) {
        return new SqlReview(development, true);
    }

    /** For this server as it is. */
    public static SqlReview against(Queries production) {
        return new SqlReview(production, false);
    }

    /**
     * The findings for statements with semicolons between them, as if they ran in one session.
     *
     * @param source the name of their file
     */
    public List<Finding> examine(String source, String text) {
        // Editors differ in their line ends, and some begin with a byte order mark.
        String script = text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        List<Script.Entry> entries = Script.split(script);
        var session = new ReviewedSession(db, assumeReplicas);
        List<Finding> findings = new ArrayList<>();
        for (Script.Entry entry : entries)
            findings.addAll(session.examine(source + ":" + entry.line(), entry.statement()));
        if (Script.isUnclosed(script)) {
            String place =
                    source + ":" + (entries.isEmpty() ? 1 : entries.getLast().line());
            findings.add(Check.SQL.found(
                    Finding.Severity.ERROR, place, "a quote or comment is never closed, so the rest is not checked"));
        }
        return findings;
    }
}
