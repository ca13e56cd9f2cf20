package dev.sluice.embedded;

import java.net.URI;

/**
 * An empty database that {@link ClickHouseExtension} makes for one test, and drops after it.
 *
 * @param name needs no quoting in SQL
 * @param url logs in to the engine with this database as the current one
 */
public record TestDatabase(String name, String url) {
    /** The same URL, through a proxy to the engine's native port. */
    public String url(FaultProxy proxy) {
        URI direct = URI.create(url);
        return url.replace(":" + direct.getPort() + "/", ":" + proxy.port() + "/");
    }
}
