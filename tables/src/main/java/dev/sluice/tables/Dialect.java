package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Reads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What differs between the releases of ClickHouse that Sluice supports. */
public final class Dialect {
    // As 100 * year + month. Until just before 24.8, a token dropped different blocks of a view as duplicates.
    private static final int OLDEST = 2408;
    private static final int CURRENT = 2607;

    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,2})\\b");
    private static final int NOT_IMPLEMENTED = 48;

    /** Each pins down a behaviour that came with it, so a server without the setting needs none. */
    static final Set<String> LATER_SETTINGS = Set.of(
            "deduplicate_insert",
            "deduplicate_insert_select",
            "use_strict_insert_block_limits",
            "max_insert_block_size_bytes",
            "input_format_max_block_size_bytes",
            "input_format_max_block_wait_ms",
            "input_format_connection_handling");

    /** For a server that does not say which of its functions vary: all that do in 26.7, and some that were dropped. */
    static final String VARYING_NAMES = "^(__|ai[a-z]+$|array(join|partial|randomsample|shuffle)|auth|block|buildid"
            + "|catboost|chdb|connection|cur|database|datetimetouuid|default(profiles|roles)|dict|displayname|dump|enabled"
            + "|eval|file|financial|fqdn|fullhostname|fuzz|generate|get|hascolumn|hostname|initial|isconstant|joinget"
            + "|localtime|lowcardinality|naivebayes|neighbor|now|obfuscate|query_?id|rand|region|revision|rownumber|running"
            + "|schema|server|session|shard|tcpport|timeseries|timezone$|tocolumntypename|today$|transaction|unnest|uptime"
            + "|user$|utc_?timestamp|version$|yesterday|zookeeper)";

    private final boolean current;
    private final Set<String> lacking = new HashSet<>();

    /** @throws ServerException if the version is too old */
    Dialect(Queries db, String version) {
        Matcher parts = VERSION.matcher(version);
        int release = parts.lookingAt() ? 100 * Integer.parseInt(parts.group(1)) + Integer.parseInt(parts.group(2)) : 0;
        if (release < OLDEST)
            throw new ServerException(
                    NOT_IMPLEMENTED, "Sluice needs ClickHouse 24.8 or later, and this is " + version, "");
        current = release >= CURRENT;
        if (current) return;
        lacking.addAll(LATER_SETTINGS);
        Reads.exact(db, "SELECT name FROM system.settings WHERE has({names:Array(String)}, name)")
                .param("names", LATER_SETTINGS)
                .list(String.class)
                .forEach(lacking::remove);
    }

    /** The settings without those that came after this release. The server refuses any other that it does not know. */
    public Map<String, Object> known(Map<String, Object> settings) {
        Map<String, Object> known = new HashMap<>(settings);
        known.keySet().removeAll(lacking);
        return known;
    }

    /** Whether an ALTER is known to choose each command's mutation by what its earlier commands have made of the table. */
    public boolean chainsAlterCommands() {
        return current;
    }

    /** Whether any of these functions, named in lower case, can give another value for the same arguments. */
    boolean anyVaries(Queries db, Set<String> functions) {
        return !varying(db, functions).isEmpty();
    }

    /** Those of them that can, and any that a user has defined. */
    public List<String> varying(Queries db, Set<String> functions) {
        String varies = current
                ? "NOT ifNull(deterministic, 0)"
                : "(origin != 'System' OR match(lower(name), '" + VARYING_NAMES + "'))";
        String sql = "SELECT lower(name) FROM system.functions WHERE has({names:Array(String)}, lower(name))"
                + " AND NOT is_aggregate AND " + varies;
        return Reads.exact(db, sql).param("names", functions).list(String.class);
    }
}
