package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sluice.app.demo.Bets;
import dev.sluice.client.column.Column;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times Sluice's whole decoder beside Jackson's tokenizer alone, on one thread and the same messages. */
final class ScannerBenchmark {
    private static final int MESSAGES = 500_000;
    private static final int ROUNDS = 10;

    private interface Pass {
        /** Returns how many values it saw. */
        long run() throws IOException;
    }

    private ScannerBenchmark() {}

    static boolean run() throws IOException {
        var bets = new Bets(Duration.ofMillis(1));
        List<Message> messages = new ArrayList<>();
        while (messages.size() < MESSAGES) {
            var line = new StringBuilder();
            bets.appendTo(line);
            messages.add(Message.of("bets", messages.size(), line.toString().getBytes(UTF_8)));
        }
        var rows = new Rows(Bets.table());
        Decoding.Decoder decoder = Decoding.json(Map.of(), false).into(rows);
        long values = (long) MESSAGES * rows.block().columns().size();
        report("Sluice, to checked columns", values, () -> {
            rows.truncate(0);
            messages.forEach(decoder::decode);
            return rows.block().columns().stream().mapToLong(Column::size).sum();
        });
        report("Jackson, to tokens only", values, () -> tokenize(messages));
        return true;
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

    private static void report(String name, long expectedValues, Pass pass) throws IOException {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            if (pass.run() != expectedValues) throw new IllegalStateException(name + " missed some values");
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.printf(Locale.ROOT, "%-28s %4d ns a bet, the best of %d passes%n", name, best / MESSAGES, ROUNDS);
    }
}
