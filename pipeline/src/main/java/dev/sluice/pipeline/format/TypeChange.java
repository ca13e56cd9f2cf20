package dev.sluice.pipeline.format;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.pipeline.decode.BadMessageException;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A column whose type is no longer the one that its messages were written for. A value passes only if it stays the same. */
record TypeChange(String name, Column from, Column to) {
    private static final Pattern NUMBER = Pattern.compile("[\"'\\s]*[-+]?[\\d.]+([eE][-+]?\\d+)?[\"'\\s]*");
    private static final String OTHER_MEANING = "its value might not mean the same";

    BadMessageException refusal(String cause) {
        return new BadMessageException("the column %s has changed from %s to %s since the message was accepted: %s"
                .formatted(name, from.type(), to.type(), cause));
    }

    /** A null stands for the default where the column is not Nullable. */
    void checkNull() {
        if (from.isNullable() != to.isNullable()) throw refusal("a null would not mean the same");
    }

    /** The step that appends a row of {@code source} to the column. */
    IntConsumer copy(ColumnCopy copies, Column source) {
        boolean times = Types.bare(source) instanceof DateTimeColumn && Types.bare(to) instanceof DateTimeColumn;
        if (!times && !allValues(source, to, TypeChange::converts)) {
            IntPredicate isNull = ColumnCopy.nulls(source);
            return row -> {
                if (!isNull.test(row)) throw refusal(OTHER_MEANING);
                to.append(null);
            };
        }
        IntConsumer copy = copies.of(source, to);
        return row -> {
            try {
                copy.accept(row);
            } catch (IllegalArgumentException e) {
                throw refusal(String.valueOf(e.getMessage()));
            }
            // A column of times cuts what is finer than its precision.
            if (times && !Objects.equals(source.get(row), to.get(to.size() - 1)))
                throw refusal(source.get(row) + " would be cut");
        };
    }

    /** Whether more has changed than Nullable or LowCardinality around the type, or the new type takes any text. */
    boolean needsRangeCheck() {
        return !(Types.bare(to) instanceof StringColumn) && !isSame(Types.bare(from), Types.bare(to));
    }

    /** Refuses text that the new type would read as something else. Whether it is in range is for {@link FieldCheck}. */
    void checkMeaning(String field) {
        if (allValues(from, to, TypeChange::readsAlike)) return;
        Column was = Types.bare(from);
        Column is = Types.bare(to);
        // A number counts ticks of some precision, or is the code of some label.
        boolean spelledOut = !NUMBER.matcher(field).matches();
        boolean alike = switch (is) {
            case StringColumn text -> spelledOut || isNumeric(was);
            case EnumColumn labels -> spelledOut && (was instanceof EnumColumn || was instanceof StringColumn);
            case DateTimeColumn times ->
                spelledOut
                        && was instanceof DateTimeColumn before
                        && before.zone().equals(times.zone())
                        && before.precision() <= times.precision();
            default -> isExactNumber(is) && (was instanceof StringColumn || was instanceof FloatColumn);
        };
        if (!alike) throw refusal(OTHER_MEANING);
    }

    /** Whether the types have the same structure, and each pair of plain types in them passes the test. */
    private static boolean allValues(Column from, Column to, BiPredicate<Column, Column> test) {
        Column was = Types.bare(from);
        Column is = Types.bare(to);
        if (was instanceof ArrayColumn before && is instanceof ArrayColumn after)
            return allValues(before.elements(), after.elements(), test);
        if (was instanceof TupleColumn before && is instanceof TupleColumn after) {
            return before.names().equals(after.names())
                    && before.elements().size() == after.elements().size()
                    && IntStream.range(0, before.elements().size())
                            .allMatch(i -> allValues(
                                    before.elements().get(i), after.elements().get(i), test));
        }
        return test.test(was, is);
    }

    private static boolean readsAlike(Column was, Column is) {
        return isSame(was, is)
                || (isExactNumber(was) && isExactNumber(is))
                || (was instanceof DateColumn && is instanceof DateColumn)
                || (was instanceof FloatColumn && is.type().equals("Float64"))
                || (was instanceof IntColumn integers
                        && integers.width() <= Integer.BYTES
                        && is.type().equals("Float64"))
                || (was instanceof EnumColumn before
                        && is instanceof EnumColumn after
                        && after.codes().entrySet().containsAll(before.codes().entrySet()));
    }

    /** A binary value is known as an instant or a label, whatever number stood for it. */
    private static boolean converts(Column was, Column is) {
        return readsAlike(was, is)
                || (was instanceof DateTimeColumn before
                        && is instanceof DateTimeColumn after
                        && before.precision() <= after.precision())
                || (was instanceof EnumColumn && (is instanceof EnumColumn || is instanceof StringColumn));
    }

    private static boolean isSame(Column was, Column is) {
        return was.type().equals(is.type());
    }

    private static boolean isExactNumber(Column column) {
        return column instanceof IntColumn || column instanceof DecimalColumn;
    }

    private static boolean isNumeric(Column column) {
        return isExactNumber(column) || column instanceof FloatColumn;
    }
}
