package dev.sluice.client.column;

import dev.sluice.client.mapping.RecordShape;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code Tuple(...)}: one column for each element. Values are List; a record is accepted too. */
public final class TupleColumn extends Column {
    private final List<String> names;
    private final List<Column> elements;

    TupleColumn(String type, List<String> names, List<Column> elements) {
        super(type);
        this.names = List.copyOf(names);
        this.elements = List.copyOf(elements);
    }

    /** The elements' names, or an empty list if they have none. */
    public List<String> names() {
        return names;
    }

    /** The elements' columns. A row is complete once each has its value. */
    public List<Column> elements() {
        return elements;
    }

    @Override
    public int size() {
        return elements.getFirst().size();
    }

    @Override
    public List<@Nullable Object> get(int row) {
        List<@Nullable Object> values = new ArrayList<>(elements.size());
        for (Column element : elements) values.add(element.get(row));
        return values;
    }

    @Override
    public void appendZero() {
        for (Column element : elements) element.appendZero();
    }

    @Override
    public void truncate(int rows) {
        for (Column element : elements) element.truncate(rows);
    }

    @Override
    public long byteSize() {
        return elements.stream().mapToLong(Column::byteSize).sum();
    }

    @Override
    public long footprint() {
        return elements.stream().mapToLong(Column::footprint).sum();
    }

    @Override
    void appendValue(Object value) {
        List<? extends @Nullable Object> values = switch (value) {
            case List<?> list -> list;
            case Object shaped
            when RecordShape.describes(shaped.getClass()) ->
                RecordShape.of(shaped.getClass()).values(shaped, names);
            default -> throw wrongClass(value);
        };
        if (values.size() != elements.size())
            throw new IllegalArgumentException(values.size() + " values do not fit " + type());
        for (int i = 0; i < values.size(); i++) elements.get(i).append(values.get(i));
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        for (Column element : elements) element.readPrefix(in);
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        for (Column element : elements) element.writePrefix(out);
    }

    @Override
    void appendRow(Column source, int row) {
        for (int i = 0; i < elements.size(); i++)
            elements.get(i).appendRow(((TupleColumn) source).elements.get(i), row);
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        for (Column element : elements) element.read(in, rows);
    }

    @Override
    void write(WireOutput out) throws IOException {
        for (Column element : elements) element.write(out, size());
    }
}
