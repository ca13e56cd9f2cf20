package dev.sluice.pipeline.format;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;

/** Makes the steps that read a value of RowBinary into a column of its type. */
record RowBinaryValues(ColumnCopy copies) {
    /** Appends the next value. */
    interface Reader {
        void read(WireInput in) throws IOException;
    }

    /** Reads the byte that says whether a value is NULL, or is left to its default. */
    static boolean readFlag(WireInput in) throws IOException {
        int flag = in.readByte();
        if (flag > 1) throw new MalformedDataException("a flag is " + flag + ", and not 0 or 1");
        return flag == 1;
    }

    Reader of(Column column) {
        Reader value = present(column);
        if (!column.isNullable()) return value;
        return in -> {
            if (readFlag(in)) column.appendZero();
            else value.read(in);
        };
    }

    private Reader present(Column column) {
        if (column instanceof ArrayColumn array) return array(array);
        if (column instanceof NullableColumn nullable) {
            Reader value = present(nullable.values());
            return in -> {
                value.read(in);
                nullable.endRow();
            };
        }
        if (column instanceof TupleColumn tuple) {
            List<Reader> elements = tuple.elements().stream().map(this::of).toList();
            return in -> {
                for (Reader element : elements) element.read(in);
            };
        }
        if (column instanceof IntColumn integers && column.type().equals("UInt64"))
            return in -> integers.appendUnsigned(in.readInt64());
        // One plain value is written as a Native column of one row is.
        Column one = Types.blank(Types.bare(column));
        IntConsumer copy = copies.of(one, column);
        return in -> {
            one.readFrom(in, 1);
            copy.accept(0);
        };
    }

    private Reader array(ArrayColumn array) {
        Reader element = of(array.elements());
        return in -> {
            int length = WireInput.bounded(in.readVarUInt(), Message.MAX_BYTES, "an array's length");
            for (int i = 0; i < length; i++) {
                copies.spend().accept(Long.BYTES);
                element.read(in);
            }
            array.endRow();
        };
    }
}
