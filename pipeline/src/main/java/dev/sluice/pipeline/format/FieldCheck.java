package dev.sluice.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.column.IntervalColumn;
import dev.sluice.client.column.MapColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TimeColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.UuidColumn;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Refuses a field that the server would store as another value than it says. What the server refuses by itself, such as an
 * unknown label, is left to it.
 */
final class FieldCheck {
    /** The check of a plain value. It throws {@link IllegalArgumentException}. */
    interface Plain {
        /** {@code bare} tells a literal without quotes, which the server may read otherwise than the same text in quotes. */
        void check(byte[] bytes, int from, int to, boolean bare);
    }

    private final Consumer<Literals> whole;

    /**
     * @param column is scratch space for the check
     * @param delimited whether a plain value stands as it is, and not as a literal
     */
    FieldCheck(Column column, boolean delimited) {
        Column bare = Types.bare(column);
        if (delimited && !(bare instanceof ArrayColumn || bare instanceof TupleColumn)) {
            Plain plain = plain(bare);
            whole = in -> plain.check(in.bytes, in.at, in.end, false);
        } else if (bare instanceof StringColumn) {
            // Splitting has been through the text already.
            whole = FieldCheck::expectText;
        } else {
            whole = literal(column).andThen(Literals::expectEnd);
        }
    }

    void check(Literals field) {
        whole.accept(field);
    }

    private static void expectText(Literals in) {
        if (!in.isJson() && in.peek() != in.quote) throw in.expected("text in quotes");
    }

    private static Consumer<Literals> literal(Column column) {
        Consumer<Literals> value = switch (Types.bare(column)) {
            case MapColumn map -> map(element(map.keys()), element(map.values()));
            case ArrayColumn array -> array(element(array.elements()));
            case TupleColumn tuple -> tuple(tuple);
            case Column other -> scalar(other);
        };
        return in -> {
            in.peek();
            if (!in.isWord(in.at, Math.min(in.at + 4, in.end), "null")) value.accept(in);
            else if (column.isNullable()) in.at += 4;
            else throw new IllegalArgumentException("null does not fit " + column.type());
        };
    }

    /** Inside brackets, and outside JSON, the server reads each type in one spelling only. */
    private static Consumer<Literals> element(Column column) {
        Column bare = Types.bare(column);
        Consumer<Literals> spelling = in -> {
            if (in.isJson()) return;
            int first = in.peek();
            if (Types.isNumber(bare) && (first == in.quote || first == 't' || first == 'f'))
                throw in.expected("a number without quotes");
            if (bare instanceof BoolColumn && Character.isDigit(first)) throw in.expected("true or false");
            if (bare instanceof EnumColumn && (Character.isDigit(first) || first == '-'))
                throw in.expected("a label in quotes");
        };
        return spelling.andThen(literal(column));
    }

    private static Consumer<Literals> scalar(Column column) {
        Plain plain = plain(column);
        boolean takesWords = column instanceof IntegerColumn || column instanceof FloatColumn;
        return in -> {
            if (!takesWords) expectText(in);
            int from = in.skipValue();
            int quotes = in.bytes[from] == in.quote ? 1 : 0;
            plain.check(in.bytes, from + quotes, in.at - quotes, quotes == 0);
        };
    }

    private static Consumer<Literals> array(Consumer<Literals> element) {
        return in -> each(in, '[', ']', element);
    }

    private static Consumer<Literals> map(Consumer<Literals> key, Consumer<Literals> value) {
        Consumer<Literals> entry = key.andThen(in -> in.expect(':')).andThen(value);
        return in -> each(in, '{', '}', entry);
    }

    private static void each(Literals in, char open, char close, Consumer<Literals> element) {
        in.expect(open);
        if (in.skip(close)) return;
        do {
            element.accept(in);
        } while (in.skip(','));
        in.expect(close);
    }

    private static Consumer<Literals> tuple(TupleColumn tuple) {
        List<Consumer<Literals>> elements =
                tuple.elements().stream().map(FieldCheck::element).toList();
        return in -> {
            if (in.isJson() && !tuple.names().isEmpty()) {
                namedElements(in, tuple, elements);
                return;
            }
            in.expect(in.isJson() ? '[' : '(');
            for (int i = 0; i < elements.size(); i++) {
                if (i > 0) in.expect(',');
                elements.get(i).accept(in);
            }
            in.expect(in.isJson() ? ']' : ')');
        };
    }

    private static void namedElements(Literals json, TupleColumn tuple, List<Consumer<Literals>> elements) {
        var given = new BitSet();
        each(json, '{', '}', in -> {
            if (in.peek() != in.quote) throw in.expected("a name in quotes");
            int from = in.skipValue();
            String name = new String(in.bytes, from + 1, in.at - from - 2, UTF_8);
            int index = tuple.names().indexOf(name);
            if (index < 0) throw new IllegalArgumentException("the Tuple has no element " + Excerpt.of(name));
            if (given.get(index)) throw new IllegalArgumentException("the element " + name + " is given twice");
            given.set(index);
            in.expect(':');
            elements.get(index).accept(in);
        });
        // The server would give a missing Enum the code 0, even where that is none of its values.
        for (int index = given.nextClearBit(0); index < elements.size(); index = given.nextClearBit(index + 1)) {
            Column missing = tuple.elements().get(index);
            if (!missing.isNullable() && missing.type().contains("Enum"))
                throw new IllegalArgumentException(
                        "the element " + tuple.names().get(index) + " is missing");
        }
    }

    private static Plain plain(Column column) {
        return switch (column) {
            case IntColumn integers -> new NumberCheck(integers)::whole;
            case IntervalColumn counts -> new NumberCheck(counts)::whole;
            case DecimalColumn decimals -> new NumberCheck(decimals)::decimal;
            case FloatColumn floats -> new NumberCheck(floats)::floating;
            case DateColumn dates -> new TimeCheck(dates)::date;
            case DateTimeColumn times -> new TimeCheck(times)::dateTime;
            case TimeColumn clock -> new TimeCheck(clock)::clock;
            case EnumColumn labels -> code(new NumberCheck(labels));
            case BoolColumn flags -> FieldCheck::word;
            case UuidColumn ids ->
                (bytes, from, to, bare) -> {
                    ids.truncate(0);
                    ids.append(Excerpt.of(bytes, from, to));
                };
            default -> (bytes, from, to, bare) -> {};
        };
    }

    /** The server wraps a bare code that is too large. */
    private static Plain code(NumberCheck codes) {
        return (bytes, from, to, bare) -> {
            if (bare) codes.whole(bytes, from, to, false);
        };
    }

    private static void word(byte[] bytes, int from, int to, boolean bare) {
        boolean word = from < to;
        for (int at = from; at < to; at++) word &= Character.isLetterOrDigit(bytes[at]);
        if (!word) throw new IllegalArgumentException("expected true or false");
    }
}
