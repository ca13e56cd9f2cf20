package dev.sluice.gateway.delivery;

import static java.util.stream.Collectors.toMap;

import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's columns, as an insert sees them. State folders keep its text.
 *
 * @param listed what an insert without a list of columns fills, in order
 * @param types of all columns
 */
record Layout(List<String> listed, Map<String, String> types) {
    static Layout of(Table table) {
        return new Layout(
                FormatDecoding.lenient(Format.named("Values")).namesIn(table),
                table.columns().stream().collect(toMap(TableColumn::name, TableColumn::type)));
    }

    static Layout parse(String text) {
        var json = new JsonObject(text);
        return new Layout(Route.texts(json.getJsonArray("listed")), Route.texts(json.getJsonObject("types")));
    }

    String text() {
        return new JsonObject()
                .put("listed", new JsonArray(listed))
                .put("types", new JsonObject(new TreeMap<>(types)))
                .encode();
    }
}
