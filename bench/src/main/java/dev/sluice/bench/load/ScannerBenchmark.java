package dev.sluice.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sluice.app.demo.Bets;
import dev.sluice.bench.AvroBets;
import dev.sluice.bench.client.Bet;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.registry.MockRegistry;
import dev.sluice.pipeline.registry.SchemaRegistry;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Times Sluice's whole decoder, for JSON and for Avro, beside Jackson's tokenizer alone, on one thread and the same bets. */
public final class ScannerBenchmark {
    private static final int MESSAGES = 500_000;
    private static final int ROUNDS = 10;

    private interface Pass {
        /** Returns how many values it saw. */
        long run() throws IOException;
    }

    private ScannerBenchmark() {}

    public static boolean run() throws IOException {
        var bets = new Bets(Duration.ofMillis(1));
        List<Message> messages = new ArrayList<>();
        while (messages.size() < MESSAGES) {
            var line = new StringBuilder();
            bets.appendTo(line);
            messages.add(Message.of("bets", messages.size(), line.toString().getBytes(UTF_8)));
        }
        var rows = new Rows(Bets.table());
        long values = (long) MESSAGES * rows.block().columns().size();
        Pass json = decoding(Decoding.json(Map.of(), false), messages, rows);
        json.run();
        try (var registry = new MockRegistry()) {
            var avroBets = new AvroBets(registry);
            List<Message> framed = new ArrayList<>();
            for (int row = 0; row < MESSAGES; row++) framed.add(Message.of("bets", row, avroBets.get()));
            var avroRows = new Rows(Bets.table());
            Pass avro = decoding(SchemaRegistry.at(registry.url()).build().decoding(Map.of(), false), framed, avroRows);

            long jsonNanos = report("Sluice, JSON to checked columns", values, json);
            long avroNanos = report("Sluice, Avro to checked columns", values, avro);
            report("Sluice, records to checked columns", values, mapping(messages));
            report("Jackson, JSON to tokens only", values, () -> tokenize(messages));
            requireEqual(rows.block(), avroRows.block());
            System.out.println("The target is Avro as fast as JSON: " + (avroNanos <= jsonNanos ? "met." : "missed."));
            return avroNanos <= jsonNanos;
        }
    }

    private static Pass decoding(Decoding decoding, List<Message> messages, Rows rows) {
        // Copies lie side by side, as a source's messages do, with none of the generator's garbage between them.
        messages.replaceAll(
                message -> Message.of("bets", message.offset(), message.array().clone()));
        Decoding.Decoder decoder = decoding.into(rows);
        return () -> {
            rows.truncate(0);
            messages.forEach(decoder::decode);
            return rows.block().columns().stream().mapToLong(Column::size).sum();
        };
    }

    /** An application's own mapper. Its records are ready, so that only Sluice's share is timed. */
    private static Pass mapping(List<Message> messages) {
        List<Bet> ready = Bet.generate(MESSAGES);
        return decoding(
                Decoding.records(Bet.class, message -> ready.get((int) message.offset())),
                messages,
                new Rows(Bets.table()));
    }

    private static void requireEqual(Block json, Block avro) {
        for (String name : json.names()) {
            for (int row = 0; row < MESSAGES; row++) {
                if (!Objects.equals(
                        json.column(name).get(row), avro.column(name).get(row)))
                    throw new IllegalStateException("JSON and Avro differ in " + name + " of row " + row);
            }
        }
    }

    /** A parser for each message, since one that has met a broken message cannot go on. */
    private static long tokenize(List<Message> messages) throws IOException {
        var jackson = new JsonFactory();
        long values = 0;
        for (Message message : messages) {
            try (JsonParser parser = jackson.createParser(message.array())) {
                parser.nextToken();
                while (parser.nextFieldName() != null) {
                    parser.nextToken();
                    if (parser.getTextCharacters().length > 0) values++;
                }
            }
        }
        return values;
    }

    private static long report(String name, long expectedValues, Pass pass) throws IOException {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            if (pass.run() != expectedValues) throw new IllegalStateException(name + " missed some values");
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.printf(Locale.ROOT, "%-32s %4d ns a bet, the best of %d passes%n", name, best / MESSAGES, ROUNDS);
        return best;
    }
}
