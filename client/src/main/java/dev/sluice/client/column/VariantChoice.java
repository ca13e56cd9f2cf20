package dev.sluice.client.column;

import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which member of a Variant takes a Java value. The value is never altered if some member can hold it as it is. */
final class VariantChoice {
    /** How well a member holds a value, from worst to best. */
    private enum Fit {
        REFUSED,
        CONVERTED,
        SAME_NUMBERS,
        EQUAL
    }

    private VariantChoice() {}

    static int tagFor(Object value, VariantColumn variant) {
        List<Column> members = variant.members;
        if (value instanceof TypedValue typed) return named(typed.type(), variant);
        boolean text = value instanceof CharSequence || value instanceof byte[];
        for (int tag = 0; text && tag < members.size(); tag++) {
            if (members.get(tag) instanceof StringColumn) return tag;
        }
        Fit best = Fit.REFUSED;
        int chosen = 0;
        int takers = 0;
        for (int tag = 0; tag < members.size(); tag++) {
            Fit fit = fit(value, members.get(tag));
            if (fit == Fit.EQUAL) return tag;
            if (fit != Fit.REFUSED) takers++;
            if (fit.compareTo(best) > 0) {
                best = fit;
                chosen = tag;
            }
        }
        String what = "this " + value.getClass().getSimpleName();
        if (takers == 0) throw new IllegalArgumentException(what + " fits no member of " + variant.type());
        if (takers > 1 && best == Fit.CONVERTED) {
            throw new IllegalArgumentException(
                    what + " could become several members of " + variant.type() + "; choose one with a TypedValue");
        }
        if (best == Fit.CONVERTED && value instanceof BigDecimal)
            throw new IllegalArgumentException(
                    value + " would be rounded by " + variant.type() + "; to allow that, use a TypedValue");
        return chosen;
    }

    private static int named(String type, VariantColumn variant) {
        String wanted = BinaryTypeWriter.standardName(TypeName.of(type));
        for (int tag = 0; tag < variant.members.size(); tag++) {
            if (variant.member(tag).type().equals(wanted)) return tag;
        }
        for (int tag = 0; tag < variant.members.size(); tag++) {
            if (BinaryTypeWriter.standardName(TypeName.of(variant.member(tag).type()))
                    .equals(wanted)) return tag;
        }
        throw new IllegalArgumentException(type + " is not a member of " + variant.type());
    }

    private static Fit fit(Object value, Column member) {
        int size = member.size();
        try {
            member.append(value);
        } catch (IllegalArgumentException e) {
            return Fit.REFUSED;
        }
        Object stored = member.get(size);
        member.truncate(size);
        if (value.equals(stored)) return Fit.EQUAL;
        return sameNumbers(value, stored) ? Fit.SAME_NUMBERS : Fit.CONVERTED;
    }

    private static boolean sameNumbers(@Nullable Object given, @Nullable Object stored) {
        if (given instanceof Number first && stored instanceof Number second) {
            if (!Double.isFinite(first.doubleValue()) || !Double.isFinite(second.doubleValue()))
                return Double.compare(first.doubleValue(), second.doubleValue()) == 0;
            return Conversions.decimal(first).compareTo(Conversions.decimal(second)) == 0;
        }
        if (given instanceof Map<?, ?> first && stored instanceof Map<?, ?> second)
            return sameNumbers(first.keySet(), second.keySet()) && sameNumbers(first.values(), second.values());
        List<@Nullable Object> items = given == null ? null : JavaTypes.items(given);
        if (items == null || !(stored instanceof Iterable<?> others)) return Objects.equals(given, stored);
        Iterator<?> other = others.iterator();
        return items.stream().allMatch(item -> other.hasNext() && sameNumbers(item, other.next()));
    }
}
