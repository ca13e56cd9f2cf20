package dev.sluice.pipeline.format;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Decodes messages in one of ClickHouse's formats. It is immutable: each option gives a copy.
 *
 * {@snippet :
 * Pipeline.builder(db, "bets")
 *         .decoding(FormatDecoding.exact(Format.named("CSV")).columns(List.of("bet_id", "amount")))
 *         .build();
 * }
 */
public final class FormatDecoding implements Decoding {
    /** The setting that lets lenient Values hold expressions. They run with the rights of the pipeline's writer. */
    public static final String EXPRESSIONS = "input_format_values_interpret_expressions";

    private final Format format;
    private final Parsing parsing;
    private final List<String> columns;
    private final SortedMap<String, ColumnRule> rules;
    private final Map<String, String> formerTypes;

    private FormatDecoding(
            Format format,
            Parsing parsing,
            List<String> columns,
            SortedMap<String, ColumnRule> rules,
            Map<String, String> formerTypes) {
        this.formerTypes = formerTypes;
        this.format = format;
        this.parsing = parsing;
        this.columns = columns;
        this.rules = rules;
    }

    /** A message is a dead letter if the server would alter one of its values, or it has a name that no column has. */
    public static FormatDecoding exact(Format format) {
        return new FormatDecoding(format, new Parsing(true, Map.of()), List.of(), new TreeMap<>(), Map.of());
    }

    /** Text is parsed as leniently as in a direct insert, which wraps and cuts values, and skips unknown names. */
    public static FormatDecoding lenient(Format format) {
        return new FormatDecoding(format, new Parsing(false, Map.of()), List.of(), new TreeMap<>(), Map.of());
    }

    /** Whether {@link #settings} takes this name for a lenient decoding. */
    public static boolean isSetting(String name) {
        return Parsing.isLenientSetting(name);
    }

    /**
     * The columns that messages fill, as in {@code INSERT INTO t (a, b)}. With none, they are those of {@code SELECT *} that
     * the envelope does not fill.
     *
     * @throws IllegalArgumentException if a name repeats, or the envelope fills it
     */
    public FormatDecoding columns(List<String> names) {
        return checked(List.copyOf(names), rules);
    }

    /**
     * ClickHouse's settings for parsing, such as {@code format_csv_delimiter}.
     *
     * @throws IllegalArgumentException if one of them cannot be honoured; the message names those that can
     */
    public FormatDecoding settings(Map<String, String> values) {
        return new FormatDecoding(format, new Parsing(parsing.exact(), values), columns, rules, formerTypes);
    }

    /**
     * The types, by column, that the messages were written for. A message is a dead letter if it has a value for one of
     * these columns that is gone, or whose new type would not hold the same value.
     */
    public FormatDecoding writtenFor(Map<String, String> types) {
        return new FormatDecoding(format, parsing, columns, rules, new TreeMap<>(types));
    }

    /**
     * The columns that take a part of the message's envelope, by name.
     *
     * @throws IllegalArgumentException if a rule names no such part, or its column is among the {@link #columns}
     */
    public FormatDecoding envelope(Map<String, ColumnRule> byColumn) {
        byColumn.forEach((column, rule) -> {
            if (rule.part() == null) {
                throw new IllegalArgumentException("the column " + column + " has a rule for a field, but with "
                        + format + " a rule can only take a part of the envelope, such as the key");
            }
        });
        return checked(columns, new TreeMap<>(byColumn));
    }

    private FormatDecoding checked(List<String> names, SortedMap<String, ColumnRule> envelope) {
        var seen = new HashSet<>(envelope.keySet());
        for (String name : names) {
            if (!seen.add(name)) throw new IllegalArgumentException("the column " + name + " is filled twice");
        }
        return new FormatDecoding(format, parsing, names, envelope, formerTypes);
    }

    @Override
    public Decoder into(Rows rows) {
        var targets = new Targets(rows, namesIn(rows.table()), rules, parsing.skipsUnknownNames(), formerTypes);
        return format.isBinary() ? new BinaryDecoder(format, targets) : new TextDecoder(format, parsing, targets);
    }

    /** Whether the server parses the messages, for which it asks the grant CREATE TEMPORARY TABLE. */
    public boolean isText() {
        return !format.isBinary();
    }

    /** Whether {@link #into} takes rows of this table. */
    public boolean fits(Table table) {
        try {
            into(new Rows(table));
            return true;
        } catch (RefusedException e) {
            return false;
        }
    }

    /** The columns that messages fill in this table. */
    public List<String> namesIn(Table table) {
        if (!columns.isEmpty()) return columns;
        return table.columns().stream()
                .filter(column -> column.isWritable() && !column.kind().equals("EPHEMERAL"))
                .map(TableColumn::name)
                .filter(name -> !rules.containsKey(name))
                .toList();
    }

    /** Two decodings with the same fingerprint decode alike, so their messages can share a batch. */
    @Override
    public String fingerprint() {
        return fingerprintWith(columns);
    }

    @Override
    public String fingerprint(Table table) {
        return fingerprintWith(format.isPositional() ? namesIn(table) : columns);
    }

    private String fingerprintWith(List<String> names) {
        return String.join(
                "\n",
                format + " " + parsing.fingerprint() + (formerTypes.isEmpty() ? "" : " for " + formerTypes),
                names.stream().map(Sql::identifier).collect(joining(", ")),
                Decoding.json(rules, false).fingerprint());
    }
}
