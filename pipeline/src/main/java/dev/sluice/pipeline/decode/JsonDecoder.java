package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.MalformedJsonException;
import dev.sluice.pipeline.source.Message;
import java.util.Map;

/** Decodes a message of JSON objects, one row each: a single object, several in a row, or an array of them. */
final class JsonDecoder implements Decoding.Decoder {
    private final Rows rows;
    private final JsonScanner in = new JsonScanner();
    private final DecodeContext context;
    private final Slots slots;
    private final NestedGroups nested;
    private final ObjectDecoder root;

    JsonDecoder(Rows rows, Map<String, ColumnRule> rules, boolean rejectUnknownFields) {
        this.rows = rows;
        context = new DecodeContext(rows, rejectUnknownFields);
        slots = Slots.ofRow(rows);
        nested = new NestedGroups(rows.block());
        root = new RowLayout(slots, nested, rules, context).build();
    }

    @Override
    public void decode(Message message) {
        int before = rows.size();
        try {
            read(message);
        } catch (BadMessageException e) {
            if (!context.startCheckingForExactNames()) throw e;
            // A field such as _id may have taken the place of id. Looking ahead is slow, so it waits for a reason.
            rows.truncate(before);
            context.forgetMessage();
            try {
                read(message);
            } catch (BadMessageException again) {
                context.stopCheckingForExactNames();
                throw again;
            }
        }
    }

    private void read(Message message) {
        in.reset(message.array(), message.start(), message.length());
        context.beginMessage();
        try {
            if (in.peek() == '[') {
                for (boolean more = in.beginArray(); more; more = in.nextElement()) row();
                if (in.peek() != JsonScanner.END) throw in.expected("the end of the message");
                return;
            }
            do {
                row();
                in.skip(',');
            } while (in.peek() != JsonScanner.END);
        } catch (MalformedJsonException e) {
            throw new BadMessageException(requireNonNull(e.getMessage()), e);
        }
    }

    private void row() {
        if (in.peek() != '{') throw in.expected("an object");
        context.countElement();
        slots.begin();
        root.read(in);
        if (slots.isEmpty())
            throw new BadMessageException("no field of the message matches a column of "
                    + rows.table().name());
        nested.align(slots, rows);
        slots.end();
        rows.endRow();
    }

    @Override
    public Map<String, Long> takeUnknownFields() {
        return context.takeUnknownFields();
    }
}
