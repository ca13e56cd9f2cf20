package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.util.Map;

/** Completes the rows of a decoder that appends values itself: it adds the envelope's columns, and the defaults. */
public final class RowBuilder {
    private final Rows rows;
    private final Slots slots;
    private final NestedGroups nested;
    private final DecodeContext context;
    private final EnvelopeColumns envelope;

    /** @throws RefusedException if a part of the envelope does not fit its column */
    public RowBuilder(Rows rows, Map<String, ColumnRule> envelopeRules) {
        envelopeRules.forEach((column, rule) -> {
            if (!rows.block().names().contains(column))
                throw new RefusedException(rows.table().name() + " has no column " + column + " to write");
            String misfit = rule.misfit(rows.block().column(column).type());
            if (misfit != null) throw new RefusedException("the column " + column + ": " + misfit);
        });
        this.rows = rows;
        slots = Slots.ofRow(rows);
        nested = new NestedGroups(rows.block());
        context = new DecodeContext(rows, false);
        envelope = new EnvelopeColumns(slots, envelopeRules, context);
    }

    /** Starts a message. */
    public void beginMessage() {
        context.beginMessage();
    }

    /** Starts a row. */
    public void begin() {
        slots.begin();
    }

    /** Notes that the caller has appended the value of the buffer at this index, or put it in the row's text. */
    public void filled(int column) {
        slots.claim(column);
    }

    /** Ends a row of this message. */
    public void end(Message message) {
        envelope.fill(message);
        if (rows.text() == null) nested.align(slots, rows);
        slots.end();
        rows.endRow();
    }

    /** Counts a value that has no column. */
    public void countUnknownField(String name) {
        context.counter(name).count++;
    }

    /** As {@link Decoding.Decoder#takeUnknownFields}. */
    public Map<String, Long> takeUnknownFields() {
        return context.takeUnknownFields();
    }
}
