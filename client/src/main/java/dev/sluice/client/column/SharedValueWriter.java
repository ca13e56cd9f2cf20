package dev.sluice.client.column;

import dev.sluice.client.wire.WireOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as {@link SharedValueReader} reads them. */
final class SharedValueWriter {
    private final ByteArrayOutputStream sink = new ByteArrayOutputStream();
    private final Map<String, byte[]> encodedTypes = new HashMap<>();
    /** Its buffer is large, and most columns have no shared value. */
    private @Nullable WireOutput output;

    byte[] bytes(DynamicColumn column, int row) throws IOException {
        if (output == null) output = new WireOutput(sink);
        WireOutput out = output;
        sink.reset();
        value(out, column, row);
        out.flush();
        return sink.toByteArray();
    }

    private void value(WireOutput out, Column column, int row) throws IOException {
        switch (column) {
            case FixedWidthColumn fixed -> {
                if (!(fixed instanceof EmptyColumn)) out.write(fixed.data, fixed.offset(row), fixed.width);
            }
            case StringColumn strings -> {
                byte[] bytes = strings.getBytes(row);
                out.writeVarUInt(bytes.length);
                out.write(bytes, 0, bytes.length);
            }
            case NullableColumn nullable -> {
                out.writeByte(nullable.isNull(row) ? 1 : 0);
                if (!nullable.isNull(row)) value(out, nullable.values(), row);
            }
            case LowCardinalityColumn coded -> {
                boolean isNull = coded.isNullable() && coded.index(row) == 0;
                if (coded.isNullable()) out.writeByte(isNull ? 1 : 0);
                if (!isNull) value(out, coded.dictionary(), coded.index(row));
            }
            case ArrayColumn array -> {
                out.writeVarUInt(array.end(row) - array.start(row));
                for (int i = array.start(row); i < array.end(row); i++) value(out, array.elements(), i);
            }
            case TupleColumn tuple -> {
                for (Column element : tuple.elements()) value(out, element, row);
            }
            case UnionColumn union -> {
                int tag = union.tag(row);
                if (union instanceof VariantColumn) out.writeByte(tag);
                else
                    type(
                            out,
                            tag == UnionColumn.NULL
                                    ? "Nothing"
                                    : union.member(tag).type());
                if (tag != UnionColumn.NULL) value(out, union.member(tag), union.index(row));
            }
            case JsonColumn json -> {
                var fields = json.fields(row);
                out.writeVarUInt(fields.size());
                for (JsonColumn.Field field : fields) {
                    out.writeString(field.path());
                    value(out, field.column(), field.index());
                }
            }
        }
    }

    private void type(WireOutput out, String type) throws IOException {
        byte[] encoded = encodedTypes.get(type);
        if (encoded == null) {
            encoded = BinaryTypeWriter.encode(type);
            encodedTypes.put(type, encoded);
        }
        out.write(encoded, 0, encoded.length);
    }
}
