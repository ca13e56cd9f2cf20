package dev.sluice.gateway.dialect;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.format.FormatDecoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each of a sender's settings means to a request that waits in the queue. */
public final class Settings {
    static final String TOKEN = "insert_deduplication_token";
    static final String WAIT = "wait_for_async_insert";

    private static final Set<String> FOR_THE_INSERT = Set.of(
            "insert_quorum",
            "insert_quorum_parallel",
            "insert_quorum_timeout",
            "optimize_on_insert",
            "insert_distributed_one_random_shard",
            "session_timezone");

    /** These concern the one request, its answer or its resources, or else the pipeline pins them. */
    private static final Set<String> DROPPED = Set.of(
            TOKEN,
            "query_id",
            "session_id",
            "session_timeout",
            "session_check",
            "quota_key",
            "compress",
            "enable_http_compression",
            "wait_end_of_query",
            "buffer_size",
            "default_format",
            "stacktrace",
            "cancel_http_readonly_queries_on_client_close",
            "client_protocol_version",
            "send_progress_in_http_headers",
            "send_timeout",
            "receive_timeout",
            "priority",
            "insert_deduplicate",
            "insert_distributed_sync",
            "distributed_foreground_insert",
            "input_format_parallel_parsing",
            "cast_string_to_dynamic_use_inference");

    private static final List<String> DROPPED_PREFIXES =
            List.of("async_insert", WAIT, "http_", "log_", "max_", "min_", "output_format_", "deduplicate_");

    /** The queue always works as if these were on. */
    private static final Set<String> ALWAYS_ON = Set.of(
            "input_format_null_as_default",
            "input_format_defaults_for_omitted_fields",
            "input_format_with_names_use_header",
            "input_format_with_types_use_header",
            "input_format_csv_empty_as_default",
            FormatDecoding.EXPRESSIONS);

    private Settings() {}

    public static boolean isForParsing(String name) {
        return FormatDecoding.isSetting(name);
    }

    public static boolean isForTheInsert(String name) {
        return FOR_THE_INSERT.contains(name);
    }

    /** Whether a setting goes with its request into the queue. */
    public static boolean isKept(String name) {
        return (isForParsing(name) || isForTheInsert(name)) && !ALWAYS_ON.contains(name);
    }

    /** @throws NotQueueableException if one of them might change what is stored, in a way that the queue does not know */
    static Map<String, String> kept(Map<String, String> all) {
        Map<String, String> kept = new HashMap<>();
        all.forEach((name, value) -> {
            if (isKept(name)) kept.put(name, value);
            else if (!isDropped(name, value)) throw new NotQueueableException("it has the setting " + Sql.string(name));
        });
        return kept;
    }

    private static boolean isDropped(String name, String value) {
        return DROPPED.contains(name)
                || (ALWAYS_ON.contains(name) && isOn(value))
                || DROPPED_PREFIXES.stream().anyMatch(name::startsWith);
    }

    static boolean isOn(String value) {
        return value.equals("1") || value.equalsIgnoreCase("true");
    }
}
