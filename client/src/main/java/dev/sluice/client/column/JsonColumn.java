package dev.sluice.client.column;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.mapping.RecordShape;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code JSON}: an object in each row, which ClickHouse keeps as its paths, such as {@code a.b}. Values are Map, from each
 * path to its value. Maps within maps, records and JSON text are accepted too.
 */
public final class JsonColumn extends Column {
    /** The most characters in a path that is appended. */
    public static final int MAX_PATH_LENGTH = 1000;
    /** The server would store a larger object in a shared value, and then refuse to read it. */
    private static final int MAX_PATHS_PER_OBJECT = 100_000;

    /** One path of one row, and where its value is. */
    record Field(String path, Column column, int index) {}

    final JsonType settings;
    final JsonPaths paths = new JsonPaths();
    /** The value of each entry of {@link #paths}. */
    final DynamicColumn values;

    private final List<String> typedPaths;
    private final List<Column> typedColumns;
    private final Map<String, Integer> typedIndexes = new HashMap<>();
    private @Nullable List<Pattern> skipPatterns;
    private @Nullable JsonReader reader;
    private @Nullable JsonWriter writer;

    JsonColumn(String type, JsonType settings, TypeParser parser) {
        super(type);
        this.settings = settings;
        values = new DynamicColumn("Dynamic", settings.maxTypes(), settings.nestedName(), parser);
        typedPaths = List.copyOf(settings.typed().keySet());
        typedColumns = settings.typed().values().stream().map(parser::column).toList();
        for (String path : typedPaths) typedIndexes.put(path, typedIndexes.size());
    }

    /** The paths to which the column's type gives a type. */
    public List<String> typedPaths() {
        return typedPaths;
    }

    /** The column of each typed path. Append at most one value to it before {@link #endRow}. */
    public List<Column> typedColumns() {
        return typedColumns;
    }

    /** Where a path is among {@link #typedPaths}, or -1. */
    public int typedIndex(String path) {
        return typedIndexes.getOrDefault(path, -1);
    }

    /**
     * Gives the next row a value at a path, and takes any Map or record in it apart. A null adds nothing, nor does a path
     * that the type skips. After the last one, call {@link #endRow}.
     *
     * @throws IllegalArgumentException if the value does not fit, or the row has the path already; then {@link #truncate}
     */
    public void put(String path, @Nullable Object value) {
        if (!putLeaf(path, value)) putMembers(path + ".", requireNonNull(value));
    }

    /** Says false if the value is an object whose members are still to be put. */
    private boolean putLeaf(String path, @Nullable Object value) {
        if (path.length() > MAX_PATH_LENGTH)
            throw new IllegalArgumentException("a path has over " + MAX_PATH_LENGTH + " characters");
        if (value == null) return true;
        int typed = typedIndex(path);
        boolean object = value instanceof Map || (value instanceof Record && !(value instanceof TypedValue));
        if (typed < 0 && object) return false;
        if (typed < 0 && !paths.isKnown(path) && isSkipped(path)) return true;
        Column column = typed < 0 ? values : typedColumns.get(typed);
        if (typed >= 0 && column.size() > size()) throw JsonPaths.twice(path);
        if (paths.pending() + typedPaths.size() >= MAX_PATHS_PER_OBJECT)
            throw new IllegalArgumentException("an object has over " + MAX_PATHS_PER_OBJECT + " paths");
        try {
            column.append(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("path " + path + ": " + e.getMessage(), e);
        }
        if (typed < 0) paths.add(path);
        return true;
    }

    private boolean isSkipped(String path) {
        StringColumn.bytesOf(path, this); // Refuses half of a surrogate pair.
        // Compiled only now, because a reader has no use for them.
        if (skipPatterns == null)
            skipPatterns = settings.patterns().stream().map(Pattern::compile).toList();
        return settings.skips(path, skipPatterns);
    }

    /** It does not recurse, so that a Map that contains itself meets the limit on paths and not that of the stack. */
    private void putMembers(String prefix, Object object) {
        Deque<Map.Entry<String, Object>> objects = new ArrayDeque<>(List.of(Map.entry(prefix, object)));
        while (!objects.isEmpty()) {
            Map.Entry<String, Object> next = objects.pop();
            members(next.getValue()).forEach((key, value) -> {
                if (!(key instanceof CharSequence))
                    throw new IllegalArgumentException("a key in JSON must be text: " + key);
                String path = next.getKey() + key;
                if (!putLeaf(path, value)) objects.push(Map.entry(path + ".", requireNonNull(value)));
            });
        }
    }

    private Map<?, ?> members(Object object) {
        if (object instanceof Map<?, ?> map) return map;
        if (!(object instanceof Record) || object instanceof TypedValue) throw wrongClass(object);
        RecordShape shape = RecordShape.of(object.getClass());
        @Nullable Object[] components = shape.values(object);
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < components.length; i++) members.put(shape.names().get(i), components[i]);
        return members;
    }

    /** Takes the value last appended to {@link #values} as that of a path of the next row. */
    void endEntry(String path) {
        if (typedIndex(path) >= 0) throw JsonPaths.twice(path);
        paths.add(path);
    }

    /** Takes the values given since the last row as the next row. A typed path that has none gets its type's zero. */
    public void endRow() {
        for (Column column : typedColumns) {
            if (column.size() == size()) column.appendZero();
        }
        paths.endRow();
    }

    /** A row's paths, in the server's order. */
    List<Field> fields(int row) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < typedPaths.size(); i++) fields.add(new Field(typedPaths.get(i), typedColumns.get(i), row));
        for (int i = paths.start(row); i < paths.end(row); i++) {
            if (values.tag(i) != UnionColumn.NULL) fields.add(new Field(paths.path(i).name, values, i));
        }
        fields.sort(Comparator.comparing(Field::path, TypeName.BYTE_ORDER));
        return fields;
    }

    @Override
    public Map<String, @Nullable Object> get(int row) {
        return get(row, field -> field.column.get(field.index));
    }

    Map<String, @Nullable Object> get(int row, Function<Field, @Nullable Object> valueOf) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (Field field : fields(row)) object.put(field.path, valueOf.apply(field));
        return object;
    }

    /** The row as JSON text, as the server writes it. */
    public String getText(int row) {
        return JsonText.of(this, row);
    }

    @Override
    public int size() {
        return paths.rows();
    }

    @Override
    public void appendZero() {
        endRow();
    }

    @Override
    public void truncate(int rows) {
        values.truncate(paths.truncate(rows));
        for (Column column : typedColumns) column.truncate(rows);
    }

    @Override
    public long byteSize() {
        long bytes = paths.byteSize() + values.byteSize();
        for (Column column : typedColumns) bytes += column.byteSize();
        return bytes;
    }

    @Override
    public long footprint() {
        return paths.footprint()
                + values.footprint()
                + typedColumns.stream().mapToLong(Column::footprint).sum();
    }

    @Override
    void appendValue(Object value) {
        putMembers("", value instanceof CharSequence text ? JsonParser.object(text.toString()) : value);
        endRow();
    }

    @Override
    void appendRow(Column source, int row) {
        var from = (JsonColumn) source;
        for (int i = 0; i < typedColumns.size(); i++) typedColumns.get(i).appendRow(from.typedColumns.get(i), row);
        for (int i = from.paths.start(row); i < from.paths.end(row); i++) {
            values.appendRow(from.values, i);
            paths.add(from.paths.path(i).name);
        }
        endRow();
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        truncate(0);
        reader = new JsonReader(in, this);
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        JsonReader data = reader;
        reader = null;
        if (rows == 0) truncate(0);
        else requireNonNull(data).read(in, rows);
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        writer = new JsonWriter(this);
        writer.writePrefix(out);
    }

    @Override
    void write(WireOutput out) throws IOException {
        if (paths.pending() > 0) throw new IllegalArgumentException("a row of " + type() + " was not ended");
        JsonWriter data = writer;
        writer = null;
        if (size() > 0) requireNonNull(data).write(out);
    }
}
