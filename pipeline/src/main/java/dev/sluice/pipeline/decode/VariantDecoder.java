package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.EmptyColumn;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FixedStringColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.JsonColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.MapColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TimeColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.UnionColumn;
import dev.sluice.client.column.VariantColumn;
import dev.sluice.pipeline.json.JsonCursor;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Gives a value to the first member of a Variant that takes it, trying first those that leave it as it is. */
final class VariantDecoder implements ValueDecoder {
    /** What the first plain value in a value is. */
    private enum Leaf {
        TEXT,
        NUMBER,
        FLAG,
        TIME
    }

    private static final int NATURAL = 0;
    /** Between these two, a finer precision comes first. */
    private static final int ROUNDING = 1;

    private static final int PARSING = 20;
    private static final int LAST_RESORT = 40;

    private final VariantColumn column;
    private final DecodeContext context;
    private final List<ValueDecoder> decoders;
    /** For each kind of leaf, the tags in the order in which to try them. */
    private final Map<Leaf, int[]> orders = new EnumMap<>(Leaf.class);

    VariantDecoder(VariantColumn column, Function<Column, ValueDecoder> decoderOf, DecodeContext context) {
        this.column = column;
        this.context = context;
        decoders = column.members().stream().map(decoderOf).toList();
        for (Leaf leaf : Leaf.values()) {
            orders.put(
                    leaf,
                    IntStream.range(0, decoders.size())
                            .boxed()
                            .sorted(Comparator.comparingInt(tag -> rank(column.member(tag), leaf)))
                            .mapToInt(Integer::intValue)
                            .toArray());
        }
    }

    private static int rank(Column member, Leaf leaf) {
        return switch (member) {
            case NullableColumn nullable -> rank(nullable.values(), leaf);
            case LowCardinalityColumn coded -> rank(coded.dictionary(), leaf);
            case MapColumn map -> rank(map.values(), leaf);
            case ArrayColumn array -> rank(array.elements(), leaf);
            case TupleColumn tuple -> rank(tuple.elements().getFirst(), leaf);
            case StringColumn unused when leaf == Leaf.TIME -> PARSING - 1;
            case DateColumn unused when leaf == Leaf.TIME -> NATURAL;
            case TimeColumn times when leaf == Leaf.TIME -> ROUNDING + 9 - times.precision();
            case DateTimeColumn times when leaf == Leaf.TIME -> ROUNDING + 9 - times.precision();
            case StringColumn unused -> leaf == Leaf.TEXT ? NATURAL : LAST_RESORT;
            case FixedStringColumn unused -> leaf == Leaf.TEXT ? PARSING : LAST_RESORT + 1;
            case EnumColumn unused -> leaf == Leaf.TEXT ? ROUNDING : PARSING;
            case BoolColumn unused -> leaf == Leaf.FLAG ? NATURAL : PARSING + 1;
            case FloatColumn floats -> (leaf == Leaf.NUMBER ? ROUNDING : PARSING) + 9 - floats.width();
            case DateTimeColumn times -> PARSING + 9 - times.precision();
            default -> {
                boolean number = member instanceof IntColumn || member instanceof DecimalColumn;
                boolean any = member instanceof JsonColumn || member instanceof UnionColumn;
                yield number && leaf == Leaf.NUMBER ? NATURAL : any ? ROUNDING : PARSING;
            }
        };
    }

    @Override
    public void read(JsonCursor in) {
        int first = in.peek();
        int start = in.position();
        int depth = in.depth();
        Leaf leaf = leaf(in);
        // A String would take an array or an object too, as its text, so it must wait for the others.
        boolean compound = first == '[' || first == '{';
        for (int pass = compound ? 0 : 1; pass < 2; pass++) {
            for (int tag : requireNonNull(orders.get(leaf))) {
                if (isCompound(column.member(tag)) != (pass == 0)) continue;
                in.rewind(start, depth);
                if (tryMember(tag, in)) return;
            }
        }
        throw new IllegalArgumentException("fits no member of " + column.type());
    }

    private static boolean isCompound(Column member) {
        return member instanceof ArrayColumn
                || member instanceof TupleColumn
                || member instanceof JsonColumn
                || member instanceof EmptyColumn;
    }

    private static Leaf leaf(JsonCursor in) {
        while (true) {
            int next = in.peek();
            if (next == '"') return Leaf.TEXT;
            if (next == JsonCursor.TIME) return Leaf.TIME;
            if (next == 't' || next == 'f') return Leaf.FLAG;
            if (next == '{' && in.beginObject()) in.key();
            else if (next != '[' || !in.beginArray()) return Leaf.NUMBER;
        }
    }

    private boolean tryMember(int tag, JsonCursor in) {
        Column member = column.member(tag);
        int before = member.size();
        try {
            context.readWhole(decoders.get(tag), in);
        } catch (IllegalArgumentException | BadMessageException e) {
            member.truncate(before);
            return false;
        }
        column.endRow(tag);
        return true;
    }
}
