package dev.sluice.client.column;

import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads the values in the shared part of a Dynamic or a JSON: each is a binary-encoded type, then RowBinary. */
final class SharedValueReader {
    /** An empty tuple takes no bytes here, so nothing else limits their number. */
    private static final int MAX_EMPTY_VALUES = 4096;

    private static final class Source extends ByteArrayInputStream {
        Source() {
            super(new byte[0]);
        }

        void load(byte[] bytes) {
            buf = bytes;
            pos = 0;
            count = bytes.length;
        }
    }

    private final Source source = new Source();
    /** Its buffer is large, and most columns have no shared value. */
    private @Nullable WireInput input;

    private int emptyValues;

    void read(byte[] bytes, DynamicColumn target) throws IOException {
        if (input == null) input = new WireInput(source);
        WireInput in = input;
        source.load(bytes);
        emptyValues = 0;
        try {
            value(in, target);
        } catch (EOFException e) {
            throw new MalformedDataException("a shared value is cut short", e);
        }
        if (in.hasBytes()) throw new MalformedDataException("a shared value goes on after its end");
    }

    private void value(WireInput in, Column column) throws IOException {
        switch (column) {
            case EmptyColumn empty -> {
                WireInput.bounded(++emptyValues, MAX_EMPTY_VALUES, "the number of empty tuples in a shared value");
                empty.appendZero();
            }
            case FixedWidthColumn fixed -> fixed.appendFrom(in);
            case StringColumn strings -> {
                int length = in.readStringLength();
                strings.appendBytes(in.readInto(new byte[0], 0, length), 0, length);
            }
            case NullableColumn nullable -> {
                if (in.readByte() != 0) {
                    nullable.appendZero();
                } else {
                    value(in, nullable.values());
                    nullable.endRow();
                }
            }
            case LowCardinalityColumn coded -> {
                boolean isNull = coded.isNullable() && in.readByte() != 0;
                if (!isNull) value(in, coded.dictionary());
                coded.appendIndex(isNull ? 0 : coded.dictionary().size() - 1);
            }
            case ArrayColumn array -> {
                for (int left = count(in); left > 0; left--) value(in, array.elements());
                array.endRow();
            }
            case TupleColumn tuple -> {
                for (Column element : tuple.elements()) value(in, element);
            }
            case VariantColumn variant ->
                member(in, variant, VariantColumn.tagOf(in.readByte(), variant.members.size()));
            case DynamicColumn dynamic -> {
                String type = new BinaryTypeReader(in, true).type();
                member(in, dynamic, type.equals("Nothing") ? UnionColumn.NULL : dynamic.tagOf(type));
            }
            case JsonColumn json -> object(in, json);
        }
    }

    private void member(WireInput in, UnionColumn union, int tag) throws IOException {
        if (tag != UnionColumn.NULL) value(in, union.member(tag));
        union.endRow(tag);
    }

    private void object(WireInput in, JsonColumn json) throws IOException {
        var typedSeen = new BitSet();
        for (int left = count(in); left > 0; left--) {
            String path = in.readString();
            int typed = json.typedIndex(path);
            if (typed < 0) {
                value(in, json.values);
                json.endEntry(path);
            } else {
                if (typedSeen.get(typed)) throw new MalformedDataException("an object has the path " + path + " twice");
                typedSeen.set(typed);
                value(in, json.typedColumns().get(typed));
            }
        }
        if (typedSeen.cardinality() < json.typedPaths().size())
            throw new MalformedDataException("an object lacks a typed path");
        json.endRow();
    }

    private static int count(WireInput in) throws IOException {
        return WireInput.bounded(in.readVarUInt(), Block.MAX_ROWS, "a count in a shared value");
    }
}
