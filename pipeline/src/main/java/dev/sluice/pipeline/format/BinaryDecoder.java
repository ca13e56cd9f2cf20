package dev.sluice.pipeline.format;

import dev.sluice.client.column.Column;
import dev.sluice.client.wire.WireInput;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.format.Format.Family;
import dev.sluice.pipeline.format.Format.Header;
import dev.sluice.pipeline.source.Message;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads messages of RowBinary or Native into the columns. */
final class BinaryDecoder implements Decoding.Decoder {
    private static final int MAX_COLUMNS = 10_000;
    private static final int MAX_TYPE_LENGTH = 1 << 20;

    /** One column as the message has it. */
    private final class Given {
        final String name;
        final String type;
        final int target;
        /** Where its values are read to: the table's own buffer if they need no copying. */
        final Column values;

        final boolean direct;
        final RowBinaryValues.Reader reader;
        final IntPredicate isNull;
        final IntConsumer copy;
        final @Nullable TypeChange change;

        Given(String name, String type) {
            this.name = name;
            this.type = type;
            target = targets.find(name);
            direct = format.family != Family.NATIVE
                    && target != Targets.NONE
                    && targets.column(target).type().equals(type);
            values = direct ? targets.column(target) : columnOf(type);
            reader = new RowBinaryValues(copies).of(values);
            isNull = ColumnCopy.nulls(values);
            change = target == Targets.NONE || targets.column(target).type().equals(type)
                    ? null
                    : targets.change(target);
            if (change != null) copy = change.copy(copies, values);
            else copy = direct || target == Targets.NONE ? row -> {} : copies.of(values, targets.column(target));
        }

        /** Gives the row that is being appended its value, which was read to this row of {@link #values}. */
        void take(int row) {
            if (change != null && isNull.test(row)) change.checkNull();
            if (target == Targets.NONE) {
                targets.skip(name);
            } else if (direct || targets.keepsNull(target) || !isNull.test(row)) {
                copy.accept(row);
                targets.filled(target);
            }
        }
    }

    /** Lets one reader, with its buffer, serve message after message. */
    private static final class MessageStream extends ByteArrayInputStream {
        MessageStream() {
            super(new byte[0]);
        }

        void show(Message message) {
            buf = message.array();
            pos = message.start();
            count = message.start() + message.length();
        }
    }

    private final Format format;
    private final Targets targets;
    private final ColumnCopy copies;
    private final MessageStream stream = new MessageStream();
    private final WireInput in = new WireInput(stream);
    /** The columns of the last header or block, since the next one most likely has the same. */
    private final List<Given> given = new ArrayList<>();

    private boolean matched;
    /** The column that is being read, for an error. */
    private String current = "";

    BinaryDecoder(Format format, Targets targets) {
        Types.requireDeclared(targets, format.toString());
        this.format = format;
        this.targets = targets;
        copies = new ColumnCopy(targets::spend);
        if (!format.isPositional()) return;
        for (int target = 0; target < targets.count(); target++)
            given.add(new Given(
                    targets.names().get(target), targets.asWritten(target).type()));
    }

    @Override
    public void decode(Message message) {
        if (message.length() == 0) throw new BadMessageException("the message is empty");
        targets.beginMessage();
        current = "";
        try {
            // A refused message leaves its rest in the buffer.
            stream.skip(Long.MAX_VALUE);
            while (in.hasBuffered()) in.readByte();
            stream.show(message);
            if (format.header != Header.NONE) readHeader();
            while (in.hasBytes()) {
                if (format.family == Family.NATIVE) readBlock(message);
                else readRow(message);
            }
        } catch (EOFException e) {
            throw refusal("the message ends too soon");
        } catch (IOException | IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private BadMessageException refusal(String cause) {
        return new BadMessageException("cannot read it as " + format
                + (current.isEmpty() ? "" : ", at the column " + Excerpt.of(current)) + ": " + cause);
    }

    private void readHeader() throws IOException {
        List<String> names = new ArrayList<>();
        for (int count = readColumnCount(); names.size() < count; ) names.add(in.readString());
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            place(i, name, format.header == Header.NAMES_AND_TYPES ? in.readString() : typeOf(name));
        }
        checkNames(names.size());
    }

    private int readColumnCount() throws IOException {
        current = "";
        return WireInput.bounded(in.readVarUInt(), MAX_COLUMNS, "the number of columns");
    }

    /** Without its type, a column cannot even be skipped. */
    private String typeOf(String name) {
        int target = targets.find(name);
        if (target != Targets.NONE) return targets.asWritten(target).type();
        targets.checkSkippable(name);
        throw new BadMessageException("the field " + Excerpt.of(name) + " has no column");
    }

    private Given place(int index, String name, String type) {
        current = name;
        if (index < given.size()
                && given.get(index).name.equals(name)
                && given.get(index).type.equals(type)) return given.get(index);
        matched = false;
        given.subList(index, given.size()).clear();
        given.add(new Given(name, type));
        return given.getLast();
    }

    private Column columnOf(String type) {
        if (type.length() > MAX_TYPE_LENGTH) throw new IllegalArgumentException("its type's name is over 1 MiB");
        Column column = Column.of(type, targets.rows().table().serverZone());
        if (format.family != Family.NATIVE && !Types.isDeclared(column))
            throw new IllegalArgumentException("the type " + Excerpt.of(type) + " is not supported");
        return column;
    }

    private void checkNames(int count) {
        if (matched && count == given.size()) return;
        matched = false;
        given.subList(count, given.size()).clear();
        targets.match(given.stream().map(column -> column.name).toList());
        matched = true;
    }

    private void readRow(Message message) throws IOException {
        targets.beginRow();
        for (Given column : given) {
            current = column.name;
            if (format.family == Family.ROW_BINARY_WITH_DEFAULTS && RowBinaryValues.readFlag(in)) continue;
            if (!column.direct) column.values.truncate(0);
            column.reader.read(in);
            column.take(0);
        }
        targets.endRow(message);
    }

    private void readBlock(Message message) throws IOException {
        int columns = readColumnCount();
        int rows = WireInput.bounded(in.readVarUInt(), Message.MAX_BYTES, "the number of rows");
        if (columns == 0 && rows == 0) return;
        for (int i = 0; i < columns; i++)
            place(i, in.readString(), in.readString()).values.readFrom(in, rows);
        checkNames(columns);
        for (int row = 0; row < rows; row++) {
            targets.beginRow();
            for (Given column : given) {
                current = column.name;
                column.take(row);
            }
            targets.endRow(message);
        }
    }

    @Override
    public Map<String, Long> takeUnknownFields() {
        return targets.takeUnknown();
    }
}
