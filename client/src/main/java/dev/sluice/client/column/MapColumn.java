package dev.sluice.client.column;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code Map(K, V)}, laid out as an array of pairs. Values are Map, in stored order. */
public final class MapColumn extends ArrayColumn {
    private final Column keys;
    private final Column values;

    MapColumn(String type, Column keys, Column values) {
        super(type, new TupleColumn(type, List.of(), List.of(keys, values)));
        this.keys = keys;
        this.values = values;
    }

    /** The keys of all rows. After appending a row's keys and values, call {@link #endRow}. */
    public Column keys() {
        return keys;
    }

    /** The values of all rows. */
    public Column values() {
        return values;
    }

    @Override
    public Map<@Nullable Object, @Nullable Object> get(int row) {
        return get(row, keys::get, values::get);
    }

    Map<@Nullable Object, @Nullable Object> get(int row, ValueReader keyReader, ValueReader valueReader) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        // ClickHouse allows a key twice, and a look-up there finds the first.
        for (int i = start(row); i < end(row); i++) {
            Object key = keyReader.read(i);
            if (!map.containsKey(key)) map.put(key, valueReader.read(i));
        }
        return map;
    }

    @Override
    void appendValue(Object value) {
        if (!(value instanceof Map<?, ?> map)) throw wrongClass(value);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            keys.append(entry.getKey());
            values.append(entry.getValue());
        }
        endRow();
    }
}
