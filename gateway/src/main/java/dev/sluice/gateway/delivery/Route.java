package dev.sluice.gateway.delivery;

import static java.util.stream.Collectors.toMap;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Queries;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.dialect.Settings;
import dev.sluice.gateway.dialect.Shape;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Writer;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.format.ConvertedDecoding;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.source.Message;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What the requests of one batch have in common. It is stored as its queue's name, which dead letters show as their source.
 *
 * @param types of the columns that they could fill when they were accepted; empty if the table could not be seen
 * @param owner tells that table from a later one of its name; see {@link TokenWatch}
 */
record Route(
        String user,
        TableName table,
        List<String> columns,
        String format,
        Map<String, String> settings,
        Map<String, String> types,
        String owner,
        Assumed assumed) {
    /** No pipeline's name can begin so. */
    static boolean isQueueName(String name) {
        return name.startsWith("{");
    }

    static Route ofQueueName(String name) {
        var json = new JsonObject(name);
        return new Route(
                json.getString("user"),
                new TableName(json.getString("database"), json.getString("table")),
                texts(json.getJsonArray("columns")),
                json.getString("format"),
                texts(json.getJsonObject("settings")),
                texts(json.getJsonObject("types")),
                json.getString("owner"),
                Assumed.valueOf(json.getString("assumed", Assumed.NOTHING.name())));
    }

    static List<String> texts(JsonArray json) {
        return json.stream().map(String.class::cast).toList();
    }

    static Map<String, String> texts(JsonObject json) {
        return json.stream().collect(toMap(Map.Entry::getKey, entry -> (String) entry.getValue()));
    }

    /** The first offset tells this queue from an earlier one of the same route. */
    String queueName(long firstOffset) {
        return new JsonObject()
                .put("user", user)
                .put("database", table.database())
                .put("table", table.table())
                .put("columns", new JsonArray(columns))
                .put("format", format)
                .put("settings", new JsonObject(new TreeMap<>(settings)))
                .put("types", new JsonObject(new TreeMap<>(types)))
                .put("owner", owner)
                .put("assumed", assumed.name())
                .put("first", firstOffset)
                .encode();
    }

    /** Places and types mean what the table has now, and not what it will have by the time of delivery. */
    Route boundTo(Layout layout, String tableOwner) {
        List<String> names = columns.isEmpty() ? layout.listed() : columns;
        Map<String, String> typesNow = new HashMap<>(layout.types());
        typesNow.keySet().retainAll(Set.copyOf(names));
        return new Route(user, table, isPlaced() ? names : columns, format, settings, typesNow, tableOwner, assumed);
    }

    private boolean isPlaced() {
        return Format.find(format).map(Format::isPositional).orElse(true);
    }

    /** The same, for a request of this shape whose table could not be seen when it came. */
    Route unconfirmed(Shape shape) {
        if (!shape.leansOnTheTable()) return this;
        boolean ordered = isPlaced() && shape.columns().isEmpty();
        return new Route(
                user,
                table,
                columns,
                format,
                settings,
                types,
                owner,
                ordered ? Assumed.TYPES_AND_ORDER : Assumed.TYPES);
    }

    Route withExpressions() {
        Map<String, String> more = new HashMap<>(settings);
        more.put(FormatDecoding.EXPRESSIONS, "1");
        return new Route(user, table, columns, format, more, types, owner, assumed);
    }

    /** The decoding, if Sluice can split this format itself. */
    Optional<FormatDecoding> joined() {
        return Format.find(format)
                .map(known -> FormatDecoding.lenient(known)
                        .columns(columns)
                        .writtenFor(types)
                        .settings(only(Settings::isForParsing)));
    }

    /** @throws IllegalArgumentException if the format or a setting is not supported */
    Decoding decoding(Queries converter) {
        return joined().map(Decoding.class::cast)
                .orElseGet(
                        () -> new ConvertedDecoding(converter, format, columns, only(Settings::isForParsing), types));
    }

    /** The sender inserts the rows, and Sluice's own account does the rest. */
    Pipeline.Builder pipeline(ClickHouse own, Supplier<ClickHouse> sender, Function<Rows, Consumer<Message>> watch) {
        return Pipeline.builder(own, table.toString())
                .name(toString())
                .writer(new Writer(sender, insertSettings()))
                .decoding(new RouteDecoding(this, decoding(own), watch))
                .guarantee(Guarantee.ONCE_OR_UNSURE);
    }

    Map<String, String> insertSettings() {
        return only(Settings::isForTheInsert);
    }

    private Map<String, String> only(Predicate<String> names) {
        Map<String, String> chosen = new HashMap<>(settings);
        chosen.keySet().removeIf(names.negate());
        return chosen;
    }

    /** The name in logs and dead letters. */
    @Override
    public String toString() {
        return user + "@" + table;
    }
}
