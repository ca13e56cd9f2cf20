package dev.sluice.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.RowText;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows for the server, all in one layout: the row's number, then the fields of each column in turn. */
final class LineWriter {
    /** What one field holds: a column's value or, in CSV, one element of a Tuple. */
    private record Part(
            String name,
            Column bare,
            boolean nullable,
            @Nullable FieldCheck check) {}

    /** @param group the Nested column that it is an array of, or empty */
    @SuppressWarnings("ArrayRecordComponent") // Slots are never compared.
    private record Slot(
            TableColumn definition,
            Part[] parts,
            boolean keepsNull,
            boolean flag,
            String group,
            @Nullable TypeChange change) {}

    private final Syntax syntax;
    private final Syntax.Wire wire;
    private final Targets targets;
    private final Slot[] slots;
    private final StringColumn lines = (StringColumn) Column.of("String", ZoneOffset.UTC);
    private final Line line = new Line();
    private final Literals value;
    /** For each Nested column, the first of its arrays in this row. */
    private final Map<String, Measured> lengths = new HashMap<>();

    private record Measured(String column, int length) {}

    LineWriter(Syntax syntax, Parsing parsing, Targets targets) {
        this.syntax = syntax;
        this.targets = targets;
        wire = syntax.wire();
        value = new Literals(syntax.in.quote);
        List<TableColumn> definitions = targets.definitions();
        slots = new Slot[targets.count()];
        for (int target = 0; target < slots.length; target++) {
            TableColumn definition = definitions.get(target);
            TypeChange change = targets.change(target);
            boolean checked = parsing.exact() || (change != null && change.needsRangeCheck());
            Part[] parts = partsOf(definition.name(), Types.blank(targets.column(target)), checked)
                    .toArray(Part[]::new);
            slots[target] = new Slot(
                    definition,
                    parts,
                    targets.keepsNull(target),
                    targets.isFlag(target),
                    Rows.nestedGroup(definition),
                    change);
        }
        Map<String, Object> settings = parsing.forServer();
        settings.putAll(wire.settings());
        boolean expressions = syntax instanceof ExpressionSyntax;
        String nulls =
                (wire.separator() + wire.nullText()).repeat(slots.length + (expressions ? 1 : 0)) + wire.rowEnd();
        targets.rows()
                .useText(new RowText(
                        wire.format(),
                        expressions,
                        settings,
                        definitions,
                        targets.omitted(),
                        lines,
                        number -> wire.rowStart() + number + nulls));
    }

    private Stream<Part> partsOf(String name, Column column, boolean exact) {
        if (syntax instanceof CsvSyntax && column instanceof TupleColumn tuple) {
            return IntStream.range(0, tuple.elements().size())
                    .boxed()
                    .flatMap(i -> partsOf(
                            name + "."
                                    + (tuple.names().isEmpty()
                                            ? i + 1
                                            : tuple.names().get(i)),
                            tuple.elements().get(i),
                            exact));
        }
        FieldCheck check = exact ? new FieldCheck(column, syntax.isDelimited()) : null;
        return Stream.of(new Part(name, Types.bare(column), column.isNullable(), check));
    }

    /** The names of the fields that a column takes. */
    List<String> fieldNames(int target) {
        return Stream.of(slots[target].parts).map(Part::name).toList();
    }

    /** Appends a row, in which {@code fieldOf} gives the first field of each column, or {@link Targets#NONE}. */
    void append(Fields fields, int[] fieldOf, Message message) {
        targets.beginRow();
        lengths.clear();
        line.clear();
        line.add(wire.rowStart());
        line.addNumber(lines.size());
        for (int target = 0; target < slots.length; target++) {
            Slot slot = slots[target];
            int field = fieldOf[target];
            if (slot.change != null && field != Targets.NONE)
                checkMeaning(slot.change, fields.from(field), fields.to(field));
            if (field == Targets.NONE || takesDefault(slot, fields.from(field), fields.to(field))) {
                line.add(wire.separator());
                line.add(wire.nullText());
                if (!slot.group.isEmpty() && !slot.definition.isComputed()) measure(slot, 0);
                continue;
            }
            if (syntax instanceof ExpressionSyntax expressions
                    && !slot.keepsNull
                    && targets.rows().hasDefault(slot.definition)
                    && expressions.testForNull(fields.from(field), fields.to(field), target))
                targets.rows().noteExpression();
            for (Part part : slot.parts) write(slot, part, fields.from(field), fields.to(field++));
            targets.filled(target);
        }
        if (syntax instanceof ExpressionSyntax expressions) expressions.writeNullTests(line);
        line.add(wire.rowEnd());
        targets.spend(line.length());
        line.appendTo(lines);
        targets.endRow(message);
    }

    private void checkMeaning(TypeChange change, int from, int to) {
        if (syntax.isNull(from, to)) change.checkNull();
        else if (!syntax.isDefault(from, to)) change.checkMeaning(new String(syntax.in.bytes, from, to - from, UTF_8));
    }

    private boolean takesDefault(Slot slot, int from, int to) {
        return slot.parts.length == 1 && (syntax.isDefault(from, to) || (!slot.keepsNull && syntax.isNull(from, to)));
    }

    private void write(Slot slot, Part part, int from, int to) {
        line.add(wire.separator());
        if (part.nullable && syntax.isNull(from, to)) {
            line.add(wire.nullText());
            return;
        }
        int wrapping = syntax.wrapping(from, to, part.bare);
        long flag = 0;
        int length = 0;
        try {
            if (part.check != null) part.check.check(valueIn(from + wrapping, to - wrapping));
            if (slot.flag) flag = flagIn(from, to);
            if (!slot.group.isEmpty())
                length = valueIn(from + wrapping, to - wrapping).skipArray();
        } catch (IllegalArgumentException | BadMessageException e) {
            if (slot.change != null) throw slot.change.refusal(String.valueOf(e.getMessage()));
            throw new BadMessageException("column " + slot.definition.name() + ", value "
                    + Excerpt.of(syntax.in.bytes, from, to) + ": " + e.getMessage());
        }
        if (slot.flag) targets.rows().checkFlag(flag);
        if (!slot.group.isEmpty()) measure(slot, length);
        if (syntax.mayVary(from, to)) targets.rows().noteExpression();
        syntax.write(from, to, part.bare, line);
    }

    private Literals valueIn(int from, int to) {
        value.reset(syntax.in.bytes, from, to);
        return value;
    }

    private long flagIn(int from, int to) {
        String text = new String(syntax.in.bytes, from, to - from, UTF_8)
                .replace("\"", "")
                .replace("'", "");
        return switch (text) {
            case "1", "+1", "true" -> 1;
            case "0", "false" -> 0;
            case "-1" -> -1;
            default -> throw new IllegalArgumentException("the engine takes only 1, 0 or -1 here");
        };
    }

    /** The table would refuse the whole batch for arrays of unequal length, and not say in which row. */
    private void measure(Slot slot, int length) {
        Measured first = lengths.putIfAbsent(slot.group, new Measured(slot.definition.name(), length));
        if (first != null && first.length != length) {
            throw new BadMessageException("the arrays %s and %s of one Nested column differ in length"
                    .formatted(first.column, slot.definition.name()));
        }
    }
}
