package dev.sluice.tables.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** PostgreSQL's own form of URL, which its JDBC driver does not read. */
public final class PostgresUrl {
    // The driver logs a port that is no number, and that may be a password whose @ was forgotten.
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?";
    private static final Pattern URL =
            Pattern.compile("(?:jdbc:)?postgres(?:ql)?://(?:([^:@/]*)(?::(.*))?@)?(%1$s(?:,%1$s)*)/([^@/?]+)(\\?[^@]*)?"
                    .formatted(HOST));
    private static final int SILENCE_SECONDS = 3600;

    private PostgresUrl() {}

    /**
     * Reads {@code postgresql://user:password@host:5432/database?sslmode=verify-full}. The options are the JDBC driver's.
     *
     * @throws IllegalArgumentException if it is not such a URL; the message leaves it out
     */
    public static DataSource dataSource(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) throw invalid();
        var source = new PGSimpleDataSource();
        source.setApplicationName("sluice");
        source.setTcpKeepAlive(true);
        source.setSocketTimeout(SILENCE_SECONDS);
        try {
            String options = parts.group(5) == null ? "" : parts.group(5);
            source.setUrl("jdbc:postgresql://" + parts.group(3) + "/" + parts.group(4) + options);
            if (parts.group(1) != null) source.setUser(decode(requireNonNull(parts.group(1))));
            if (parts.group(2) != null) source.setPassword(decode(requireNonNull(parts.group(2))));
        } catch (IllegalArgumentException mayQuoteThePassword) {
            throw invalid();
        }
        return source;
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException invalid() {
        return new IllegalArgumentException(
                "expected a URL such as postgresql://user:password@host:5432/database, with % written as %25");
    }
}
