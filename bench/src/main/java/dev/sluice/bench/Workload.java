package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.app.demo.Bets;
import dev.sluice.client.Queries;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A table, and the lines that fill it.
 *
 * @param lines makes a generator that appends one line at each call, the same ones every time
 */
public record Workload(String name, String columns, String layout, Supplier<Consumer<StringBuilder>> lines) {
    private static final List<String> WORDS = List.of(
            "request",
            "failed",
            "timeout",
            "user",
            "session",
            "payment",
            "gateway",
            "retrying",
            "connection",
            "upstream",
            "completed",
            "in",
            "for",
            "the");

    public static final Workload BETS =
            new Workload("bets", Bets.COLUMNS, Bets.LAYOUT, () -> new Bets(Duration.ofMillis(1))::appendTo);

    public static final Workload BETS_AS_CSV = new Workload("bets as CSV", Bets.COLUMNS, Bets.LAYOUT, () -> {
        var bets = new Bets(Duration.ofMillis(1));
        return out -> out.append(bets.next().as("", "\"", "\n"));
    });

    public static final Workload WIDE = seeded(
            "100 numbers",
            IntStream.range(0, 100)
                    .mapToObj(i -> "c" + i + (i % 2 == 0 ? " Int64" : " Float64"))
                    .collect(joining(", ")),
            "ORDER BY c0",
            (random, out) -> {
                for (int i = 0; i < 100; i++) {
                    out.append(i == 0 ? "{\"c" : ",\"c").append(i).append("\":");
                    // Quarters are exact in binary, so both parsers must give the same bits.
                    if (i % 2 == 0) out.append(random.nextInt(-1_000_000, 1_000_000));
                    else out.append(random.nextInt(40_000) / 4.0);
                }
                out.append("}\n");
            });

    public static final Workload LOGS = seeded(
            "log lines",
            "at DateTime64(3, 'UTC'), service LowCardinality(String), level Enum8('debug', 'info', 'warn'), message String, labels Map(LowCardinality(String), String)",
            "PARTITION BY toDate(at) ORDER BY (service, at)",
            (random, out) -> {
                out.append("{\"at\":\"").append(Instant.ofEpochMilli(1_796_860_800_000L + random.nextInt(3_600_000)));
                out.append("\",\"service\":\"service-").append(random.nextInt(50));
                out.append("\",\"level\":\"")
                        .append(List.of("debug", "info", "warn").get(random.nextInt(3)))
                        .append("\",\"message\":\"");
                for (int word = random.nextInt(20, 120); word > 0; word--)
                    out.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
                out.append("\",\"labels\":{\"host\":\"node-").append(random.nextInt(200));
                out.append("\",\"trace\":\"")
                        .append(Long.toHexString(random.nextLong()))
                        .append("\",\"zone\":\"eu-")
                        .append(random.nextInt(3))
                        .append("\"}}\n");
            });

    public static final Workload NESTED = seeded(
            "nested, sparse",
            "id UUID, visitor Tuple(name String, age Nullable(UInt8), city LowCardinality(String)), tags Array(String), items Array(Tuple(sku UInt32, price Decimal(9, 2))), note Nullable(String), score Int32 DEFAULT -1, ip IPv4",
            "ORDER BY id",
            (random, out) -> {
                List<String> fields = new ArrayList<>();
                fields.add("\"id\":\"" + new UUID(random.nextLong(), random.nextLong()) + "\"");
                fields.add("\"visitor\":{\"city\":\"São Paulo " + random.nextInt(99) + "\",\"name\":\"visitor \\\""
                        + random.nextInt() + "\\\"\",\"age\":"
                        + (random.nextBoolean() ? "null" : random.nextInt(18, 99)) + "}");
                fields.add("\"tags\":[\"" + WORDS.get(random.nextInt(WORDS.size())) + "\",\"caf\\u00e9\"]");
                fields.add(IntStream.range(0, random.nextInt(4))
                        .mapToObj(_ -> "{\"sku\":" + random.nextInt(99_999) + ",\"price\":"
                                + BigDecimal.valueOf(random.nextInt(9999), 2) + "}")
                        .collect(joining(",", "\"items\":[", "]")));
                fields.add("\"note\":\"first line\\nsecond\\tline " + random.nextInt() + "\"");
                fields.add("\"score\":" + random.nextInt(100));
                fields.add("\"ip\":\"10.0." + random.nextInt(256) + "." + random.nextInt(256) + "\"");
                Collections.shuffle(fields.subList(1, fields.size()), random);
                List<String> kept = fields.subList(0, random.nextInt(3, fields.size() + 1));
                Collections.shuffle(kept, random);
                out.append('{').append(String.join(",", kept)).append("}\n");
            });

    private static Workload seeded(
            String name, String columns, String layout, BiConsumer<SplittableRandom, StringBuilder> line) {
        return new Workload(name, columns, layout, () -> {
            var random = new SplittableRandom(1);
            return out -> line.accept(random, out);
        });
    }

    public void create(Queries db, String table) {
        db.execute("CREATE TABLE " + table + " (" + columns + ") ENGINE = MergeTree " + layout);
    }

    /** Creates the table with the marker and a deduplication window. */
    public void createSafe(Queries db, String table) {
        create(db, table);
        Bets.makeSafe(db, table);
    }

    /** Makes the lines one at a time, without their ends. */
    public Supplier<byte[]> messages() {
        Consumer<StringBuilder> generator = lines.get();
        var line = new StringBuilder();
        return () -> {
            line.setLength(0);
            generator.accept(line);
            return line.substring(0, line.length() - 1).getBytes(UTF_8);
        };
    }

    /** Writes a file, and returns the offsets that divide it into batches: the first is 0 and the last its size. */
    public List<Long> write(Path file, int rows, int batchRows) throws IOException {
        List<Long> cuts = new ArrayList<>(List.of(0L));
        Consumer<StringBuilder> generator = lines.get();
        var line = new StringBuilder();
        long size = 0;
        try (var stream = new FileOutputStream(file.toFile());
                var out = new BufferedOutputStream(stream, 1 << 20)) {
            for (int row = 1; row <= rows; row++) {
                line.setLength(0);
                generator.accept(line);
                byte[] bytes = line.toString().getBytes(UTF_8);
                out.write(bytes);
                size += bytes.length;
                if (row % batchRows == 0 || row == rows) cuts.add(size);
            }
            out.flush();
            stream.getFD().sync(); // Or the kernel would write it out during the first run.
        }
        return cuts;
    }
}
