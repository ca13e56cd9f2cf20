package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Blocks in the Native format, as the TCP protocol carries them. */
final class NativeFormat {
    private static final int MAX_COLUMNS = 1 << 20;

    private NativeFormat() {}

    /** Reads a block, into the columns of {@code previous} where the types and the zone agree. */
    static Block read(WireInput in, Block previous, ZoneId serverZone) throws IOException {
        skipBlockInfo(in);
        int columnCount = WireInput.bounded(in.readVarUInt(), MAX_COLUMNS, "a block's column count");
        int rows = WireInput.bounded(in.readVarUInt(), Integer.MAX_VALUE, "a block's row count");
        List<String> names = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < columnCount; i++) {
            String name = in.readString();
            String type = in.readString();
            try {
                boolean reusable = i < previous.columns().size()
                        && previous.columns().get(i).type().equals(type)
                        && previous.columns().get(i).serverZone().equals(serverZone);
                Column column = reusable ? previous.columns().get(i) : Column.of(type, serverZone);
                if (in.readByte() != 0) throw new MalformedDataException("it has a serialization that was not agreed");
                column.readFrom(in, rows);
                names.add(name);
                columns.add(column);
            } catch (MalformedDataException | IllegalArgumentException e) {
                throw new MalformedDataException("column " + Sql.identifier(name) + ": " + e.getMessage(), e);
            }
        }
        return new Block(names, columns);
    }

    static void write(WireOutput out, Block block) throws IOException {
        out.writeVarUInt(0); // No block info: its defaults hold.
        out.writeVarUInt(block.columns().size());
        out.writeVarUInt(block.rows());
        for (int i = 0; i < block.columns().size(); i++) {
            Column column = block.columns().get(i);
            out.writeString(block.names().get(i));
            out.writeString(column.type());
            out.writeByte(0); // The plain serialization.
            column.writeTo(out, block.rows());
        }
    }

    /** Passes over the fields that begin a block. */
    static void skipBlockInfo(WireInput in) throws IOException {
        for (long field = in.readVarUInt(); field != 0; field = in.readVarUInt()) {
            if (field != 1 && field != 2) throw new MalformedDataException("unknown block info field " + field);
            in.readFixed(field == 1 ? 1 : 4);
        }
    }
}
