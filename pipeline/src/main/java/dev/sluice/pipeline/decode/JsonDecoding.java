package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;

import dev.sluice.pipeline.source.RefusedException;
import java.util.SortedMap;
import java.util.stream.Stream;

record JsonDecoding(SortedMap<String, ColumnRule> rules, boolean rejectUnknownFields) implements Decoding {
    @Override
    public Decoder into(Rows rows) {
        for (var rule : rules.entrySet()) {
            String column = rule.getKey();
            if (!rows.block().names().contains(column))
                throw misfit(column, rows.table().name() + " has no such column to write");
            String type = rows.block().column(column).type();
            boolean aboutTimes =
                    rule.getValue().format() != null || rule.getValue().unit() != null;
            if (aboutTimes && !type.contains("Date") && !type.contains("Time"))
                throw misfit(column, "a format or unit means nothing to " + type);
        }
        return new JsonDecoder(rows, rules, rejectUnknownFields);
    }

    @Override
    public String fingerprint() {
        return rules.entrySet().stream()
                .map(entry -> Stream.of(
                                entry.getKey(),
                                entry.getValue().path(),
                                entry.getValue().format(),
                                entry.getValue().unit())
                        .map(String::valueOf)
                        .collect(joining(" ")))
                .collect(joining("\n"));
    }

    private static RefusedException misfit(String column, String why) {
        return new RefusedException("there is a rule for the column " + column + ", but " + why);
    }
}
