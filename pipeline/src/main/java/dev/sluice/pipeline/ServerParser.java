package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.Result;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.RowText;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has the server turn a batch's text into columns, in a query that writes nothing. The insert is then an ordinary block.
 * Text inside the insert would escape the fence, since the server registers a statement only once it has read all of it.
 */
final class ServerParser {
    private static final int ROWS_PER_SIEVE = 1 << 16;
    /** The server tells why it refuses a row only in a query for that row. */
    private static final int MAX_EXPLAINED_ROWS = 200;
    /** More than a parser of fixed width, such as a UUID's, can read past the end of its field. */
    private static final int WITNESS_BYTES = 64;

    private static final String NUMBER = "_sluice_line_number";
    private static final String OTHER_ROWS = "a value runs on past the end of its row";
    private static final Pattern END_OF_CAUSE = Pattern.compile("[:.]? ?\\((at row \\d|while reading|code \\d)");
    private static final Pattern FAILED_COLUMN = Pattern.compile("name: ([^\\n]*?), +type: [^\\n]*\\n?ERROR");

    private static final Pattern CODED_TEXT = Pattern.compile("LowCardinality\\((String|Nullable\\(String\\))\\)");
    private static final Map<String, Object> SETTINGS = Map.of(
            // The old analyzer takes no subquery as the argument of a table function.
            "allow_experimental_analyzer", 1,
            "enable_scalar_subquery_optimization", 1,
            "input_format_parallel_parsing", 0,
            "input_format_allow_errors_num", 0,
            "input_format_allow_errors_ratio", 0,
            "calculate_text_stack_trace", 0,
            "log_queries", 0);

    private final Queries db;
    private final RowText text;
    private final Map<Integer, String> reasons = new HashMap<>();
    private String unexplained = "";

    private ServerParser(Queries db, RowText text) {
        this.db = db;
        this.text = text;
    }

    /** Gives the rows their values, or else returns why each row that does not parse is refused. */
    static Map<Integer, String> parse(Queries db, Rows rows) {
        var parser = new ServerParser(db, requireNonNull(rows.text()));
        int[] all = IntStream.range(0, rows.size()).toArray();
        String failure = parser.parse(parser.text.lines(), all, rows::setParsed).orElse(null);
        if (failure == null) return Map.of();
        StringColumn nulls = parser.lines();
        append(nulls, parser.text.lineOfNulls().apply(0).getBytes(UTF_8));
        // What fails on a row of nulls too is not any row's fault.
        if (parser.parse(nulls, new int[1], unused -> {}).isEmpty()) {
            for (int first = 0; first < all.length; first += ROWS_PER_SIEVE)
                parser.search(Arrays.copyOfRange(all, first, Math.min(all.length, first + ROWS_PER_SIEVE)));
            if (parser.reasons.isEmpty() && parser.text.expressions()) parser.searchInOrder(all);
        }
        if (parser.reasons.isEmpty()) throw new WaitException("the server cannot parse the batch: " + failure);
        return parser.reasons;
    }

    /** One query sifts many thousands of rows. Halving is left for the errors that the server will not skip. */
    private void search(int[] rows) {
        String failure = failure(rows).orElse(null);
        if (failure == null) return;
        if (rows.length == 1) {
            refuse(rows[0], failure);
            return;
        }
        int before = reasons.size();
        for (int row : sift(rows)) {
            if (reasons.size() >= MAX_EXPLAINED_ROWS) reasons.put(row, unexplained);
            else failure(row).ifPresent(own -> refuse(row, own));
        }
        int[] rest =
                Arrays.stream(rows).filter(row -> !reasons.containsKey(row)).toArray();
        // A sieve that found rows has most likely found all.
        if (reasons.size() > before && failure(rest).isEmpty()) return;
        search(Arrays.copyOfRange(rest, 0, rest.length / 2));
        search(Arrays.copyOfRange(rest, rest.length / 2, rest.length));
    }

    /** An expression changes how the server reads the rows after it, so a row may parse alone and still fail in its batch. */
    private void searchInOrder(int[] rows) {
        int good = 0;
        int bad = rows.length;
        while (bad - good > 1) {
            int middle = (good + bad) >>> 1;
            if (failure(Arrays.copyOf(rows, middle)).isEmpty()) good = middle;
            else bad = middle;
        }
        int last = rows[good];
        failure(Arrays.copyOf(rows, bad)).ifPresent(cause -> refuse(last, "after the rows before it, " + cause));
    }

    private void refuse(int row, String cause) {
        reasons.put(row, "the server cannot parse it: " + cause);
        unexplained = "the server cannot parse it, like over %d rows of its batch; of another it said: %s"
                .formatted(MAX_EXPLAINED_ROWS, cause);
    }

    /**
     * The rows that the server skips when it is told to. A bad row can take some of the text after it along, so a row counts
     * only if a witness just before it came through, and so shows that the parser was in step.
     */
    private int[] sift(int[] rows) {
        int firstWitness = text.lines().size();
        StringColumn lines = lines();
        for (int row : rows) {
            String witness = text.lineOfNulls().apply(firstWitness + row);
            append(lines, witness.repeat(2 + WITNESS_BYTES / witness.length()).getBytes(UTF_8));
            append(lines, text.lines().getBytes(row));
        }
        var seen = new BitSet();
        try (Stream<Long> numbers =
                query("DISTINCT " + NUMBER, lines).setting("input_format_allow_errors_ratio", 1).stream(Long.class)) {
            numbers.filter(number -> number < 2L * firstWitness).forEach(number -> seen.set(number.intValue()));
        } catch (ServerException e) {
            if (!isRowsFault(e)) throw e;
            return new int[0];
        }
        return Arrays.stream(rows)
                .filter(row -> seen.get(firstWitness + row) && !seen.get(row))
                .toArray();
    }

    private Optional<String> failure(int... rows) {
        return rows.length == 0 ? Optional.empty() : parse(lines(rows), rows, unused -> {});
    }

    /** Passes the values on, if the server finds just the rows of these numbers in the lines. Otherwise says what is wrong. */
    private Optional<String> parse(StringColumn lines, int[] numbers, Consumer<Block> values) {
        try (Result result = query("*", lines).blocks()) {
            Block block = result.next();
            if (block == null || result.next() != null || block.rows() != numbers.length)
                return Optional.of(OTHER_ROWS);
            var found = (IntegerColumn) block.column(NUMBER);
            for (int row = 0; row < numbers.length; row++) {
                if (found.getLong(row) != numbers[row]) return Optional.of(OTHER_ROWS);
            }
            values.accept(block);
            return Optional.empty();
        } catch (ServerException e) {
            if (!isRowsFault(e)) throw e;
            String message = requireNonNull(e.getMessage());
            Matcher column = FAILED_COLUMN.matcher(message);
            String cause = END_OF_CAUSE.split(message, 2)[0].strip() + " (code " + e.code() + ", " + e.name() + ")";
            return Optional.of(column.find() ? "column " + column.group(1) + ": " + cause : cause);
        }
    }

    private boolean isRowsFault(ServerException e) {
        String message = requireNonNull(e.getMessage());
        var failure = new Ending.Failed(e.code(), message);
        return failure.mayBeOneRowsFault()
                || ((text.expressions() || message.contains("(at row ")) && !failure.mayPass());
    }

    /**
     * The subquery returns an array, because the server folds any plain scalar into the statement and then copies and prints
     * it.
     */
    private Query query(String selected, StringColumn lines) {
        var structure = new StringJoiner(", ").add(NUMBER + " UInt32");
        var coded = new StringJoiner(", ", " REPLACE (", ")").setEmptyValue("");
        for (TableColumn column : text.parsed()) {
            String name = Sql.identifier(column.name());
            // The server's parsers fill a dictionary value by value, at several times the cost of a cast.
            Matcher strings = CODED_TEXT.matcher(column.type());
            structure.add(name + " " + (strings.matches() ? strings.group(1) : column.type()));
            if (strings.matches()) coded.add("CAST(%s, %s) AS %1$s".formatted(name, Sql.string(column.type())));
        }
        if (text.expressions()) structure.add(RowText.NULLS + " Array(UInt32)");
        String sql =
                "SELECT %s FROM format(%s, %s, (SELECT [arrayStringConcat(groupArray(line))] FROM _sluice_lines)[1])"
                        .formatted(
                                selected.equals("*") ? "*" + coded : selected,
                                Sql.string(text.format()),
                                Sql.string(structure.toString()));
        return Reads.exact(db, sql)
                .settings(WireRows.SETTINGS)
                .settings(text.settings())
                .settings(SETTINGS)
                .setting("max_block_size", Integer.MAX_VALUE)
                .table("_sluice_lines", new Block(List.of("line"), List.of(lines)));
    }

    private StringColumn lines(int... rows) {
        var lines = (StringColumn) Column.of("String", ZoneOffset.UTC);
        for (int row : rows) append(lines, text.lines().getBytes(row));
        return lines;
    }

    private static void append(StringColumn lines, byte[] line) {
        lines.appendBytes(line, 0, line.length);
    }
}
