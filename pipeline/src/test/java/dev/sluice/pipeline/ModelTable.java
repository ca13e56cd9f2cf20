package dev.sluice.pipeline;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** A MergeTree table with a deduplication window, as ClickHouse has been seen to behave. */
final class ModelTable {
    static final int WINDOW = 40;

    record Row(long id, long partition, long marker) {}

    final List<Row> rows = new ArrayList<>();
    /** Rows that were stored, and that an operator has deleted since. */
    final List<Row> deleted = new ArrayList<>();

    private final Deque<String> window = new ArrayDeque<>();
    private long nextBlock;
    /** What system.parts shows: a dropped duplicate takes a number, but leaves no part. */
    long highestBlock;

    /** Commits one partition's share of a block. The window knows the token and the partition, and not the rows. */
    void commit(String token, List<Row> part) {
        if (!logToken(token, part)) return;
        rows.addAll(part);
        highestBlock = nextBlock;
    }

    /** The first half of a commit, which a crash or a full disk can leave without the second. */
    boolean logToken(String token, List<Row> part) {
        nextBlock++;
        String entry = token + "/" + part.getFirst().partition;
        if (window.contains(entry)) return false;
        push(entry);
        return true;
    }

    void otherWritersAdd(int parts) {
        for (int i = 0; i < parts; i++) push("other " + ++nextBlock);
        highestBlock = nextBlock;
    }

    /** Parts that are dropped leave the window and system.parts, but the tokens that they pushed out stay forgotten. */
    void otherWritersAddAndDrop(int parts) {
        for (int i = 0; i < parts; i++) push("dropped " + ++nextBlock);
        window.removeIf(entry -> entry.startsWith("dropped "));
    }

    long partsWritten() {
        return nextBlock;
    }

    void forgetTokens() {
        window.clear();
    }

    /** Deletes some rows, but never a batch's last one in a partition, without which nothing could tell that it was there. */
    void deleteSome(Random random) {
        Set<List<Long>> kept = new HashSet<>();
        rows.removeIf(row -> !kept.add(List.of(row.partition, row.marker)) && random.nextBoolean() && deleted.add(row));
    }

    List<Row> everStored(long id) {
        return Stream.concat(rows.stream(), deleted.stream())
                .filter(row -> row.id == id)
                .toList();
    }

    private void push(String entry) {
        window.addLast(entry);
        if (window.size() > WINDOW) window.removeFirst();
    }
}
