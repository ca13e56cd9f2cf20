package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.MalformedJsonException;
import dev.sluice.pipeline.json.Tape;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into rows by the column rules, one row each: a single object, several in a row, or an array of them. They
 * come as JSON, or from a format that has put them on a {@link Tape}. The rules are as in {@link Decoding.Decoder#decode}.
 */
public final class RowDecoder implements Decoding.Decoder {
    private final Rows rows;
    private final JsonScanner json = new JsonScanner();
    private final DecodeContext context;
    private final Slots slots;
    private final NestedGroups nested;
    private final ObjectDecoder root;
    private final EnvelopeColumns envelope;

    /** @throws RefusedException if a rule does not fit the table */
    public RowDecoder(Rows rows, Map<String, ColumnRule> rules, boolean rejectUnknownFields) {
        rules.forEach((column, rule) -> check(rows, column, rule));
        this.rows = rows;
        context = new DecodeContext(rows, rejectUnknownFields);
        slots = Slots.ofRow(rows);
        nested = new NestedGroups(rows.block());
        root = new RowLayout(slots, nested, rules, context).build();
        envelope = new EnvelopeColumns(slots, rules, context);
    }

    private static void check(Rows rows, String column, ColumnRule rule) {
        String misfit = rows.block().names().contains(column)
                ? rule.misfit(rows.block().column(column).type())
                : rows.table().name() + " has no such column to write";
        if (misfit != null) throw new RefusedException("there is a rule for the column " + column + ", but " + misfit);
    }

    @Override
    public void decode(Message message) {
        try {
            decodeJson(message, 0);
        } catch (BadMessageException e) {
            SchemaFrame frame = e.getCause() instanceof MalformedJsonException ? SchemaFrame.of(message) : null;
            if (frame == null) throw e;
            throw new BadMessageException(
                    "not valid JSON: the message looks to be in the Confluent wire format, with the schema "
                            + frame.id() + ", but the pipeline has no schema registry");
        }
    }

    /** Appends the rows of the JSON that begins {@code skipped} bytes into the message. */
    public void decodeJson(Message message, int skipped) {
        json.reset(message.array(), message.start() + skipped, message.length() - skipped);
        if (json.peek() != '{') {
            json.skipByteOrderMark();
            if (json.peek() == JsonCursor.END) throw new BadMessageException("the message is empty");
        }
        try {
            readByBestNames(json, null, message);
        } catch (MalformedJsonException e) {
            throw new BadMessageException(requireNonNull(e.getMessage()), e);
        }
    }

    /** Appends the rows of the one value on the tape, which stands for the message's bytes. */
    public void decodeTape(Message message, Tape tape) {
        readByBestNames(tape.cursor(), tape.rowFields(), message);
    }

    private void readByBestNames(JsonCursor in, @Nullable List<String> fields, Message message) {
        int before = rows.size();
        int start = in.position();
        try {
            read(in, fields, message);
        } catch (BadMessageException | MalformedJsonException e) {
            if (!context.startCheckingForExactNames()) throw e;
            // A field such as _id may have taken the place of id. Looking ahead is slow, so it waits for a reason.
            rows.truncate(before);
            context.forgetMessage();
            in.rewind(start, 0);
            try {
                read(in, fields, message);
            } catch (BadMessageException | MalformedJsonException again) {
                context.stopCheckingForExactNames();
                throw again;
            }
        }
    }

    private void read(JsonCursor in, @Nullable List<String> fields, Message message) {
        context.beginMessage();
        if (in.peek() == '[') {
            for (boolean more = in.beginArray(); more; more = in.nextElement()) row(in, fields, message);
            if (in.peek() != JsonCursor.END) throw expected(in, "the end of the message");
            return;
        }
        do {
            row(in, fields, message);
            if (in instanceof JsonScanner text) text.skip(',');
        } while (in.peek() != JsonCursor.END);
    }

    private void row(JsonCursor in, @Nullable List<String> fields, Message message) {
        if (in.peek() != '{') throw expected(in, "an object");
        context.countElement();
        slots.begin();
        if (fields == null) root.read(in);
        else root.readValues(in, fields);
        if (slots.isEmpty() && envelope.count() < slots.names().size())
            throw new BadMessageException("no field of the message matches a column of "
                    + rows.table().name());
        envelope.fill(message);
        nested.align(slots, rows);
        slots.end();
        rows.endRow();
    }

    private static RuntimeException expected(JsonCursor in, String what) {
        return in instanceof JsonScanner text
                ? text.expected(what)
                : new BadMessageException("expected " + what + " with fields, but found " + in.excerpt(in.position()));
    }

    @Override
    public Map<String, Long> takeUnknownFields() {
        return context.takeUnknownFields();
    }
}
