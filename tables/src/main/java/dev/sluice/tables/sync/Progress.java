package dev.sluice.tables.sync;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.tables.rollup.Extent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** How far each partition of a rollup has been copied, by its id. */
record Progress(Map<String, Seen> partitions) {
    static final Progress NONE = new Progress(Map.of());

    /** Before all blocks. */
    private static final long START = -1;

    /**
     * A partition as it was before it was last read.
     *
     * @param span covers all rows that were ever copied from these parts
     */
    record Seen(long firstBlock, long lastBlock, long mutation, long names, Span span) {
        Seen(Extent extent, Span span) {
            this(extent.firstBlock(), extent.lastBlock(), extent.mutation(), extent.names(), span);
        }

        /** Whether nothing but inserts and merges has happened since. */
        boolean leadsTo(Extent now) {
            return now.firstBlock() == firstBlock && now.mutation() == mutation && now.lastBlock() >= lastBlock;
        }
    }

    /**
     * What has happened to the rollup since.
     *
     * @param added for each partition that has new rows, the last block that is not new
     * @param replaced for each partition that may have lost rows, where those were
     */
    record News(Map<String, Long> added, Map<String, Span> replaced) {
        boolean isEmpty() {
            return added.isEmpty() && replaced.isEmpty();
        }
    }

    /** @param ordered whether parts appear in the order of their block numbers, as they do on one server */
    News news(List<Extent> extents, boolean ordered) {
        Map<String, Long> added = new TreeMap<>();
        Map<String, Span> replaced = new TreeMap<>();
        partitions.forEach((id, seen) -> replaced.put(id, seen.span));
        for (Extent now : extents) {
            Seen seen = partitions.get(now.id());
            if (seen == null || !seen.leadsTo(now) || (!ordered && seen.names != now.names())) {
                added.put(now.id(), START);
                continue;
            }
            replaced.remove(now.id());
            if (now.lastBlock() > seen.lastBlock) added.put(now.id(), seen.lastBlock);
        }
        return new News(added, replaced);
    }

    /**
     * The progress once the news are copied. What came during the copy may have been copied too, and is new again next time.
     *
     * @param before the partitions before the copy
     * @param spans of the parts that are not yet covered, after the copy
     * @param after the partitions after that
     */
    Progress following(News news, List<Extent> before, Map<String, Span> spans, List<Extent> after) {
        Map<String, Extent> latest = after.stream().collect(toMap(Extent::id, extent -> extent));
        Map<String, Seen> next = new HashMap<>();
        for (String id : latest.keySet()) next.put(id, new Seen(START, START, 0, 0, spans.getOrDefault(id, Span.ALL)));
        for (Extent extent : before) {
            Seen earlier = news.replaced.containsKey(extent.id()) ? null : partitions.get(extent.id());
            Span span = spans.getOrDefault(extent.id(), earlier == null ? Span.ALL : earlier.span);
            var seen = new Seen(extent, earlier == null ? span : span.with(earlier.span));
            Extent now = latest.get(extent.id());
            // If it was replaced meanwhile, the span may not be that of the rows which were copied.
            next.put(extent.id(), now != null && seen.leadsTo(now) ? seen : new Seen(extent, Span.ALL));
        }
        return new Progress(next);
    }

    /** For each partition whose span is known, the last block that it covers. */
    Map<String, Long> covered(News news) {
        return partitions.entrySet().stream()
                .filter(entry -> !news.replaced.containsKey(entry.getKey()))
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().lastBlock));
    }

    /** A line for each partition. */
    String text() {
        return new TreeMap<>(partitions)
                .entrySet().stream()
                        .map(entry -> {
                            Seen seen = entry.getValue();
                            return LongStream.of(
                                            seen.firstBlock,
                                            seen.lastBlock,
                                            seen.mutation,
                                            seen.names,
                                            seen.span.low(),
                                            seen.span.high())
                                    .mapToObj(Long::toString)
                                    .collect(joining(" ", entry.getKey() + " ", ""));
                        })
                        .collect(joining("\n"));
    }

    static Progress parse(String text) {
        Map<String, Seen> partitions = new HashMap<>();
        text.lines().map(line -> line.split(" ", -1)).forEach(words -> {
            long[] numbers =
                    Arrays.stream(words).skip(1).mapToLong(Long::parseLong).toArray();
            partitions.put(
                    words[0],
                    new Seen(numbers[0], numbers[1], numbers[2], numbers[3], new Span(numbers[4], numbers[5])));
        });
        return new Progress(partitions);
    }
}
