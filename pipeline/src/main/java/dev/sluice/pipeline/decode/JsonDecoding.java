package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;

import dev.sluice.pipeline.source.RefusedException;
import java.util.SortedMap;
import java.util.stream.Stream;

record JsonDecoding(SortedMap<String, ColumnRule> rules, boolean rejectUnknownFields) implements Decoding {
    @Override
    public Decoder into(Rows rows) {
        for (String column : rules.keySet()) {
            if (rows.block().names().contains(column)) continue;
            throw new RefusedException("there is a rule for the column " + column + ", but "
                    + rows.table().name() + " has no such column to write");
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
}
