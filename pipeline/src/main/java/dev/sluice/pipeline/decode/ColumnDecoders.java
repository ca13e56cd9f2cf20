package dev.sluice.pipeline.decode;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.DynamicColumn;
import dev.sluice.client.column.EmptyColumn;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FixedStringColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.IntervalColumn;
import dev.sluice.client.column.Ipv4Column;
import dev.sluice.client.column.JsonColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.MapColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TimeColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.UuidColumn;
import dev.sluice.client.column.VariantColumn;
import dev.sluice.pipeline.json.JsonCursor;

/** Builds the decoder of a column from its type. A decoder is never given {@code null}; whoever calls it sees to that. */
final class ColumnDecoders {
    private final ColumnRule rule;
    private final DecodeContext context;

    ColumnDecoders(ColumnRule rule, DecodeContext context) {
        this.rule = rule;
        this.context = context;
    }

    ValueDecoder of(Column column, String path) {
        return switch (column) {
            case MapColumn map -> map(map, path);
            case ArrayColumn array -> array(array, path);
            case TupleColumn tuple -> new TupleDecoder(tuple.names(), tuple.elements(), path, unused -> this, context);
            case NullableColumn nullable -> {
                ValueDecoder value = of(nullable.values(), path);
                yield in -> {
                    value.read(in);
                    nullable.endRow();
                };
            }
            case VariantColumn variant -> new VariantDecoder(variant, member -> of(member, path), context);
            case DynamicColumn dynamic -> {
                var values = new UntypedValues(context);
                yield in -> dynamic.append(values.read(in));
            }
            case JsonColumn json ->
                new JsonColumnDecoder(json, (typed, name) -> of(typed, path + "." + name), path, context);
            case EmptyColumn empty ->
                in -> {
                    if (!empty.isTuple() || in.peek() != '[' || in.beginArray())
                        throw new IllegalArgumentException(empty.isTuple() ? "expected []" : "expected null");
                    empty.appendZero();
                };
            default -> scalar(column);
        };
    }

    private ValueDecoder array(ArrayColumn array, String path) {
        Column elements = array.elements();
        ValueDecoder element = of(elements, path);
        return in -> {
            if (in.peek() != '[') throw new IllegalArgumentException("expected an array");
            for (boolean more = in.beginArray(); more; more = in.nextElement()) element(in, element, elements, path);
            array.endRow();
        };
    }

    private ValueDecoder map(MapColumn map, String path) {
        ScalarDecoder key = scalar(map.keys());
        ValueDecoder value = of(map.values(), path);
        return in -> {
            if (in.peek() != '{') throw new IllegalArgumentException("expected an object");
            for (boolean more = in.beginObject(); more; more = in.nextMember()) {
                int start = in.position();
                try {
                    key.append(in.key());
                } catch (IllegalArgumentException e) {
                    throw SlotDecoder.refusal(path, in, start, e);
                }
                element(in, value, map.values(), path);
            }
            map.endRow();
        };
    }

    private void element(JsonCursor in, ValueDecoder decoder, Column column, String path) {
        context.countElement();
        if (in.peek() == 'n') {
            in.skipValue();
            column.appendZero();
            return;
        }
        int start = in.position();
        try {
            decoder.read(in);
        } catch (IllegalArgumentException e) {
            throw SlotDecoder.refusal(path, in, start, e);
        }
    }

    private ScalarDecoder scalar(Column column) {
        return switch (column) {
            case StringColumn strings -> new TextDecoders.Text(strings);
            case FixedStringColumn strings -> new TextDecoders.FixedText(strings);
            case LowCardinalityColumn coded -> new TextDecoders.Dictionary(coded, scalar(coded.dictionary()));
            case EnumColumn labels -> new TextDecoders.Label(labels);
            case IntColumn integers -> new NumberDecoders.Whole(integers);
            case IntervalColumn counts -> new NumberDecoders.Count(counts);
            case TimeColumn times -> new ClockDecoder(times, rule);
            case DecimalColumn decimals -> new NumberDecoders.Decimal(decimals);
            case FloatColumn floats -> new NumberDecoders.Floating(floats);
            case BoolColumn flags -> new NumberDecoders.Flag(flags);
            case DateColumn dates -> new TimeDecoder.Date(dates, rule);
            case DateTimeColumn times -> new TimeDecoder.DateTime(times, rule);
            case UuidColumn ids -> new IdentifierDecoders.Uuid(ids);
            case Ipv4Column addresses -> new IdentifierDecoders.Ipv4(addresses);
            default -> new TextDecoders.Parsed(column);
        };
    }
}
