package dev.sluice.pipeline.format;

import dev.sluice.pipeline.json.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the columns of a JSON object's members. */
final class JsonMembers {
    private static final int MAX_REMEMBERED = 1000;
    private static final int MAX_REMEMBERED_LENGTH = 200;

    /** A name as it was written, and what it came to. */
    private record Member(Spelling written, String name, int target, boolean nested) {}

    private final Parsing parsing;
    private final Targets targets;
    private final int[] fieldOf;
    /** The members of the last object, since the next one most likely has the same, in the same order. */
    private final List<Member> last = new ArrayList<>();

    private final JsonSyntax inner = new JsonSyntax(true);

    JsonMembers(Parsing parsing, Targets targets) {
        this.parsing = parsing;
        this.targets = targets;
        fieldOf = new int[targets.count()];
    }

    /** The field that holds each column's value, or {@link Targets#NONE}. The array serves until the next call. */
    int[] match(Syntax syntax, Fields fields) {
        Arrays.fill(fieldOf, Targets.NONE);
        boolean matched = false;
        int own = fields.count();
        for (int key = 0; key < own; key += 2) {
            Member member = member(syntax, fields, key);
            if (member.nested) matchInside(member.name, syntax.in.bytes, fields, key + 1);
            else assign(member.name, member.target, key + 1);
            matched |= member.target != Targets.NONE;
        }
        if (!matched && parsing.exact()) throw targets.noMatch();
        return fieldOf;
    }

    private Member member(Syntax syntax, Fields fields, int key) {
        byte[] bytes = syntax.in.bytes;
        int from = fields.from(key);
        int to = fields.to(key);
        int place = key / 2;
        if (place < last.size()) {
            Member known = last.get(place);
            if (known.written.length() == to - from && known.written.isAt(bytes, from, to)) return known;
        }
        String name = syntax.text(from, to);
        int target = targets.find(name);
        boolean nested = target == Targets.NONE
                && parsing.importsNestedJson()
                && targets.names().stream().anyMatch(column -> column.startsWith(name + "."));
        var member = new Member(new Spelling(Arrays.copyOfRange(bytes, from, to)), name, target, nested);
        if (place >= MAX_REMEMBERED || to - from > MAX_REMEMBERED_LENGTH) return member;
        if (place < last.size()) last.set(place, member);
        else last.add(member);
        return member;
    }

    /** Reads {@code "n": {"a": [1]}} as {@code "n.a": [1]}. */
    private void matchInside(String name, byte[] bytes, Fields fields, int value) {
        int first = fields.count();
        inner.in.reset(bytes, fields.from(value), fields.to(value));
        inner.next(fields);
        for (int key = first; key < fields.count(); key += 2) {
            String path = name + "." + inner.text(fields.from(key), fields.to(key));
            assign(path, targets.find(path), key + 1);
        }
    }

    private void assign(String name, int target, int field) {
        if (target == Targets.NONE) targets.skip(name);
        else if (fieldOf[target] != Targets.NONE) throw targets.twice(target);
        else fieldOf[target] = field;
    }
}
