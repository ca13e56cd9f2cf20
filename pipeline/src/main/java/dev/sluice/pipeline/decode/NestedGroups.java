package dev.sluice.pipeline.decode;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.MapColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns that {@code n Nested(a A, b B)} became: the arrays {@code n.a} and {@code n.b}. In each row they must be
 * equally long, or the server refuses the whole batch.
 */
final class NestedGroups {
    private final Block block;
    private final Map<String, List<Integer>> groups = new LinkedHashMap<>();
    private final int[][] members;

    NestedGroups(Block block) {
        this.block = block;
        for (int i = 0; i < block.names().size(); i++) {
            String name = block.names().get(i);
            boolean array = block.columns().get(i) instanceof ArrayColumn column && !(column instanceof MapColumn);
            if (array && name.indexOf('.') > 0)
                groups.computeIfAbsent(name.substring(0, name.indexOf('.')), prefix -> new ArrayList<>())
                        .add(i);
        }
        members = groups.values().stream()
                .map(group -> group.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
    }

    /** The indexes of each group's columns, by the group's name. */
    Map<String, List<Integer>> groups() {
        return groups;
    }

    /** Checks the lengths in the row that is being appended, and pads the arrays that it left out. */
    void align(Slots slots, Rows rows) {
        for (int[] group : members) {
            int given = firstFilled(slots, group);
            if (given < 0) continue;
            int length = length(given, rows.size());
            for (int member : group) {
                if (!slots.isFilled(member)) {
                    if (!rows.hasDefaultExpression(member)) pad(slots, member, length);
                } else if (length(member, rows.size()) != length) {
                    throw new BadMessageException("the arrays %s and %s of one Nested column differ in length"
                            .formatted(block.names().get(given), block.names().get(member)));
                }
            }
        }
    }

    private static int firstFilled(Slots slots, int[] group) {
        for (int member : group) {
            if (slots.isFilled(member)) return member;
        }
        return -1;
    }

    private void pad(Slots slots, int member, int length) {
        slots.fill(member);
        for (int i = 0; i < length; i++) array(member).elements().appendZero();
        array(member).endRow();
    }

    private int length(int member, int row) {
        return array(member).end(row) - array(member).start(row);
    }

    ArrayColumn array(int member) {
        return (ArrayColumn) block.columns().get(member);
    }
}
