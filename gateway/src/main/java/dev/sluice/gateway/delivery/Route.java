package dev.sluice.gateway.delivery;

import static java.util.stream.Collectors.toMap;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Queries;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.dialect.Settings;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Writer;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.format.ConvertedDecoding;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.source.Message;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        String owner) {
    /** No pipeline's name can begin so. */
    static boolean isQueueName(String name) {
        return name.startsWith("{");
    }

    static Route ofQueueName(String name) {
        var json = new JsonObject(name);
        return new Route(
                json.getString("user"),
                new TableName(json.getString("database"), json.getString("table")),
                json.getJsonArray("columns").stream().map(String.class::cast).toList(),
                json.getString("format"),
                texts(json.getJsonObject("settings")),
                texts(json.getJsonObject("types")),
                json.getString("owner"));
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
                .put("first", firstOffset)
                .encode();
    }

    /** Places and types mean what the table has now, and not what it will have by the time of delivery. */
    Route boundTo(Table now) {
        List<String> names =
                FormatDecoding.lenient(Format.named("Values")).columns(columns).namesIn(now);
        Map<String, String> typesNow = now.columns().stream()
                .filter(column -> names.contains(column.name()))
                .collect(toMap(TableColumn::name, TableColumn::type));
        boolean placed = Format.find(format).map(Format::isPositional).orElse(true);
        return new Route(user, table, placed ? names : columns, format, settings, typesNow, TokenWatch.ownerOf(now));
    }

    Route withExpressions() {
        Map<String, String> more = new HashMap<>(settings);
        more.put(FormatDecoding.EXPRESSIONS, "1");
        return new Route(user, table, columns, format, more, types, owner);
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
                .decoding(new Lane.Tolerant(decoding(own), watch))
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
