package dev.sluice.tables.export;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.Query;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Where the server writes an export. */
public final class Destination {
    private final String function;
    private final String prefix;
    /** The arguments between the path and the format. */
    private final Map<String, String> credentials = new LinkedHashMap<>();

    private Destination(String function, String place) {
        // The server would read them as a pattern for many files.
        if (place.isEmpty() || place.chars().anyMatch(c -> "*?{}".indexOf(c) >= 0))
            throw new IllegalArgumentException("a destination cannot be empty, or have any of * ? { }");
        this.function = function;
        prefix = place.endsWith("/") ? place : place + "/";
    }

    /** A folder on the server's machine, within its {@code user_files_path}. It is made if it is missing. */
    public static Destination folder(String path) {
        return new Destination("file", path);
    }

    /** A bucket and prefix, for which the server has credentials of its own. */
    public static Destination s3(String url) {
        if (!isS3(url)) throw new IllegalArgumentException("an S3 URL begins with https://, http:// or s3://");
        return new Destination("s3", url);
    }

    /**
     * A bucket and prefix, with the keys to it.
     *
     * @param sessionToken empty unless the keys are temporary
     */
    public static Destination s3(String url, String accessKey, String secretKey, String sessionToken) {
        if (accessKey.isEmpty() || secretKey.isEmpty()) throw new IllegalArgumentException("a key for S3 is empty");
        Destination bucket = s3(url);
        bucket.credentials.put("access_key", accessKey);
        bucket.credentials.put("secret_key", secretKey);
        if (!sessionToken.isEmpty()) bucket.credentials.put("session_token", sessionToken);
        return bucket;
    }

    /** Whether this names a bucket rather than a folder. */
    public static boolean isS3(String place) {
        return place.matches("(?i)(https?|s3)://.+");
    }

    String pathOf(String file) {
        return prefix + file;
    }

    /** The table function for one file, whose parameters {@link #bind} gives. */
    String function() {
        return Stream.of(Stream.of("path"), credentials.keySet().stream(), Stream.of("format", "structure"))
                .flatMap(names -> names)
                .map(name -> "{" + name + ":String}")
                .collect(joining(", ", function + "(", ")"));
    }

    Query bind(Query query, String path, String structure) {
        credentials.forEach(query::param);
        return query.param("path", path).param("format", "Parquet").param("structure", structure);
    }

    @Override
    public String toString() {
        return prefix;
    }
}
