package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.MapColumn;
import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.Tape;
import dev.sluice.pipeline.json.TimeCount;
import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Envelope.Header;
import dev.sluice.pipeline.source.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills the columns whose rules name a part of the envelope, whatever the format of the message itself. */
final class EnvelopeColumns {
    private record Mapping(EnvelopePart part, boolean wantsArray, ValueDecoder decoder) {}

    private final Mapping[] mappings;
    private final Tape tape = new Tape();
    private String topic = "";
    private byte[] topicBytes = {};

    EnvelopeColumns(Slots slots, Map<String, ColumnRule> rules, DecodeContext context) {
        List<Mapping> found = new ArrayList<>();
        rules.forEach((name, rule) -> {
            if (rule.part() == null) return;
            int slot = slots.names().indexOf(name);
            Column column = slots.column(slot);
            var decoder = new SlotDecoder(slots, slot, name, new ColumnDecoders(rule, context).of(column, name));
            found.add(
                    new Mapping(rule.part(), column instanceof ArrayColumn && !(column instanceof MapColumn), decoder));
        });
        mappings = found.toArray(Mapping[]::new);
    }

    /** Why no message could fill a column of this type with the part; null if some can. */
    static @Nullable String misfit(EnvelopePart part, String type) {
        String bare = type.replaceAll("^((Nullable|LowCardinality)\\(|SimpleAggregateFunction\\(\\w+, )+", "");
        boolean fits = switch (part.kind()) {
            case HEADERS -> bare.matches("(Map|Array\\(Tuple|Tuple|String|JSON|Dynamic|Variant).*");
            case HEADER_NAMES, HEADER_VALUES -> bare.matches("(Array|String|Dynamic|Variant).*");
            case TIMESTAMP -> bare.matches("(DateTime|U?Int(64|128|256)|String|FixedString|Dynamic|Variant).*");
            case TOPIC, PARTITION, OFFSET, KEY, HEADER -> !bare.matches("(Map|Array|Tuple|JSON).*");
        };
        return fits ? null : type + " cannot hold a message's " + part;
    }

    int count() {
        return mappings.length;
    }

    /** Fills the slots of the row that is being appended. What the message lacks is left to its default. */
    void fill(Message message) {
        Envelope envelope = mappings.length == 0 ? null : message.envelope();
        if (envelope == null) return;
        for (Mapping mapping : mappings) {
            tape.reset();
            try {
                write(mapping, envelope, message.offset());
            } catch (IllegalArgumentException e) {
                throw new BadMessageException(mapping.part + ": " + e.getMessage(), e);
            }
            JsonCursor value = tape.cursor();
            if (value.peek() != JsonCursor.END) mapping.decoder.read(value);
        }
    }

    private void write(Mapping mapping, Envelope envelope, long offset) {
        switch (mapping.part.kind()) {
            case TOPIC -> tape.addText(bytesOf(envelope.topic()));
            case PARTITION -> tape.addLong(envelope.partitionNumber());
            case OFFSET -> tape.addLong(offset);
            case TIMESTAMP -> {
                if (envelope.timestamp() >= 0) tape.addTime(TimeCount.MILLIS, envelope.timestamp());
            }
            case KEY -> {
                byte[] key = envelope.key();
                if (key != null) tape.addText(key);
            }
            case HEADER -> {
                Header last = null;
                for (Header header : envelope.headers()) {
                    if (header.name().equals(mapping.part.header())) last = header;
                }
                if (last != null) writeValue(last);
            }
            case HEADERS, HEADER_NAMES, HEADER_VALUES -> writeHeaders(mapping, envelope.headers());
        }
    }

    private void writeHeaders(Mapping mapping, List<Header> headers) {
        EnvelopePart.Kind kind = mapping.part.kind();
        boolean both = kind == EnvelopePart.Kind.HEADERS;
        boolean pairs = both && mapping.wantsArray;
        int all = both && !pairs ? tape.beginObject() : tape.beginArray();
        for (Header header : headers) {
            int pair = pairs ? tape.beginArray() : 0;
            if (kind != EnvelopePart.Kind.HEADER_VALUES)
                tape.addText(header.name().getBytes(UTF_8));
            if (kind != EnvelopePart.Kind.HEADER_NAMES) writeValue(header);
            if (pairs) tape.end(pair);
        }
        tape.end(all);
    }

    private void writeValue(Header header) {
        byte[] value = header.value();
        if (value == null) tape.addNull();
        else tape.addText(value);
    }

    private byte[] bytesOf(String name) {
        if (!name.equals(topic)) {
            topic = name;
            topicBytes = name.getBytes(UTF_8);
        }
        return topicBytes;
    }
}
