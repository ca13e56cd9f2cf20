package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.mapping.RecordShape;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import org.jspecify.annotations.Nullable;

record RecordDecoding<T extends Record>(Class<T> type, RecordMapper<T> mapper) implements Decoding {
    private static final int MAX_SHOWN_LENGTH = 100;

    @Override
    public Decoder into(Rows rows) {
        RecordShape shape = RecordShape.of(type);
        Block block = rows.block();
        int[] columnOfComponent;
        try {
            columnOfComponent = shape.match(block.names());
        } catch (IllegalArgumentException e) {
            throw new RefusedException(rows.table().name() + ": " + e.getMessage(), e);
        }
        var slots = Slots.ofRow(rows);
        var nested = new NestedGroups(block);
        return message -> {
            @Nullable Object[] values = map(message, shape);
            slots.begin();
            for (int i = 0; i < values.length; i++) {
                int index = columnOfComponent[i];
                Column column = block.columns().get(index);
                if (values[i] == null && !column.isNullable()) continue;
                slots.claim(index);
                try {
                    column.append(values[i]);
                } catch (RuntimeException e) {
                    // Reading a value can run the application's code too, as with a lazy Iterable.
                    throw refusal(block.names().get(index), values[i], e);
                }
            }
            nested.align(slots, rows);
            slots.end();
            rows.endRow();
        };
    }

    private static BadMessageException refusal(String column, @Nullable Object value, RuntimeException cause) {
        String text = value instanceof Iterable ? "[...]" : String.valueOf(value);
        String shown = text.length() > MAX_SHOWN_LENGTH ? text.substring(0, MAX_SHOWN_LENGTH) + "..." : text;
        return new BadMessageException("column " + column + ", value " + shown + ": " + cause.getMessage(), cause);
    }

    private @Nullable Object[] map(Message message, RecordShape shape) {
        try {
            return shape.values(requireNonNull(mapper.map(message), "it returned null"));
        } catch (Exception e) {
            throw new BadMessageException("the mapper refused it: " + e, e);
        }
    }

    @Override
    public String fingerprint() {
        return type.getName();
    }
}
