package dev.sluice.pipeline.format;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.UnionColumn;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.RowBuilder;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.TableColumn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that messages fill, numbered from 0 as the decoding lists them, and the row that is being appended to them. */
final class Targets {
    /** The number of a name that has no column. */
    static final int NONE = -1;

    /** A small message can make large rows, since each one has a place for every column. */
    private static final long MAX_BYTES_PER_MESSAGE = 128 << 20;

    private final Rows rows;
    private final RowBuilder builder;
    private final Set<String> envelope;
    private final List<String> names;
    private final int[] buffers;
    private final Map<String, Integer> byName = new HashMap<>();
    private final Map<String, Integer> byLowerName = new HashMap<>();
    private final boolean skipsUnknown;

    private final Map<String, String> formerTypes;
    /** The columns that the messages were written for, and that they can no longer fill. */
    private final List<String> gone;

    private long spent;

    Targets(
            Rows rows,
            List<String> names,
            Map<String, ColumnRule> rules,
            boolean skipsUnknown,
            Map<String, String> formerTypes) {
        if (names.isEmpty())
            throw new RefusedException(rows.table().name() + " has no column left for the messages to fill");
        this.rows = rows;
        this.names = names;
        this.skipsUnknown = skipsUnknown;
        builder = new RowBuilder(rows, rules);
        envelope = rules.keySet();
        buffers = new int[names.size()];
        for (int target = 0; target < buffers.length; target++) {
            String name = names.get(target);
            buffers[target] = rows.block().names().indexOf(name);
            if (buffers[target] < 0)
                throw new RefusedException(rows.table().name() + " has no column " + name + " to write");
            byName.put(name, target);
            byLowerName.merge(name.toLowerCase(Locale.ROOT), target, (one, other) -> NONE);
        }
        this.formerTypes = formerTypes;
        gone = formerTypes.keySet().stream()
                .filter(name -> !byName.containsKey(name))
                .toList();
    }

    Rows rows() {
        return rows;
    }

    int count() {
        return buffers.length;
    }

    List<String> names() {
        return names;
    }

    Column column(int target) {
        return rows.block().columns().get(buffers[target]);
    }

    /** Null if the column still has the type that the messages were written for. */
    @Nullable
    TypeChange change(int target) {
        Column now = column(target);
        String type = formerTypes.get(names.get(target));
        if (type == null || type.equals(now.type())) return null;
        Column former = Column.of(type, now.serverZone());
        return former.type().equals(now.type()) ? null : new TypeChange(names.get(target), former, now);
    }

    /** The column as the messages know it. */
    Column asWritten(int target) {
        TypeChange change = change(target);
        return change == null ? column(target) : change.from();
    }

    boolean isFlag(int target) {
        return rows.isFlag(buffers[target]);
    }

    /** Whether a null is stored as it is. A Variant or a Dynamic can be NULL too, but the server gives it its default. */
    boolean keepsNull(int target) {
        return column(target).isNullable() && !(column(target) instanceof UnionColumn);
    }

    List<TableColumn> definitions() {
        Map<String, TableColumn> all = new HashMap<>();
        rows.table().columns().forEach(column -> all.put(column.name(), column));
        return names.stream().map(all::get).toList();
    }

    /** The columns that neither the messages nor their envelopes fill. */
    List<TableColumn> omitted() {
        return rows.table().columns().stream()
                .filter(column ->
                        column.isWritable() && !byName.containsKey(column.name()) && !envelope.contains(column.name()))
                .toList();
    }

    /** The column of this name, or else the only one that differs from it in case alone. */
    int find(String name) {
        Integer exact = byName.get(name);
        if (exact != null) return exact;
        return gone.contains(name) ? NONE : byLowerName.getOrDefault(name.toLowerCase(Locale.ROOT), NONE);
    }

    /** The column of each name in a header. */
    int[] match(List<String> header) {
        var seen = new BitSet();
        int[] targets = header.stream().mapToInt(this::find).toArray();
        for (int i = 0; i < targets.length; i++) {
            if (targets[i] == NONE) checkSkippable(header.get(i));
            else if (seen.get(targets[i])) throw twice(targets[i]);
            else seen.set(targets[i]);
        }
        if (seen.isEmpty()) throw noMatch();
        return targets;
    }

    /** Counts a value whose name has no column, or refuses its message. */
    void skip(String name) {
        checkSkippable(name);
        builder.countUnknownField(Excerpt.of(name));
    }

    void checkSkippable(String name) {
        for (String column : gone) {
            if (column.equalsIgnoreCase(name) || column.startsWith(name + "."))
                throw new BadMessageException(
                        "the column " + column + " was dropped or renamed after the message was accepted");
        }
        if (!skipsUnknown) throw new BadMessageException("the field " + Excerpt.of(name) + " has no column");
    }

    Map<String, Long> takeUnknown() {
        return builder.takeUnknownFields();
    }

    BadMessageException twice(int target) {
        return new BadMessageException("the message has two values for " + names.get(target));
    }

    BadMessageException noMatch() {
        return new BadMessageException("no field of the message matches a column of "
                + rows.table().name() + "; check its names and its delimiter");
    }

    void beginMessage() {
        builder.beginMessage();
        spent = 0;
    }

    void beginRow() {
        builder.begin();
        spend((long) Long.BYTES * rows.block().columns().size());
    }

    /** Notes that the row has a value for this column. The others take their defaults. */
    void filled(int target) {
        builder.filled(buffers[target]);
    }

    void endRow(Message message) {
        builder.end(message);
    }

    /** Counts memory that the message takes, and refuses it once that is too much. */
    void spend(long bytes) {
        spent += bytes;
        if (spent > MAX_BYTES_PER_MESSAGE) throw new BadMessageException("the message takes over 128 MiB as rows");
    }
}
