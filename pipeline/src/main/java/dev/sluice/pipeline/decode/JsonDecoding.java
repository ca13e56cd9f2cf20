package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;

import java.util.SortedMap;

record JsonDecoding(SortedMap<String, ColumnRule> rules, boolean rejectUnknownFields) implements Decoding {
    @Override
    public Decoder into(Rows rows) {
        return new RowDecoder(rows, rules, rejectUnknownFields);
    }

    @Override
    public String fingerprint() {
        return rules.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue().fingerprint())
                .collect(joining("\n"));
    }
}
