package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.EnvelopePart;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.source.RefusedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What messages in ClickHouse's own formats come to, in the table and in the dead letters. */
class FormatsTest extends InFormat {
    private static final String COLUMNS = """
            id UInt32, big UInt64, wide Int128, price Decimal(18, 4), ratio Float64, ok Bool, text String,
            code FixedString(2), tag LowCardinality(Nullable(String)), maybe Nullable(Int16), day Date,
            at DateTime('Asia/Tokyo'), fine DateTime64(6, 'UTC'), kind Enum8('a' = 1, 'b''c' = 2), uuid UUID, ip IPv6,
            list Array(Nullable(String)), pairs Map(String, Array(UInt8)), point Tuple(x Int8, y String)""";
    private static final String VALUES = """
            SELECT number, 18446744073709551615 - number, -toInt128(number) * 100000000000000000 * 100000,
            toDecimal64(number, 4) / 8, number / 7, number % 2, ['', ' a,"b"\\t''c''\\\\N\\r\\n(é) ', 'NULL', '\\\\N'][number % 4 + 1],
            'ab', nullIf(toString(number % 3), '0'), nullIf(number, 2), toDate('2025-02-27') + number,
            1740000000 + number, toDateTime64('2025-03-01 10:00:00.123456', 6, 'UTC') + number, number % 2 + 1,
            generateUUIDv4(), '::ffff:1.2.3.4', ['x]', NULL], map('k"', range(number % 3)), (-1, 'y,z') FROM numbers(12)""";

    @ParameterizedTest
    @ValueSource(strings = {"Values", "TSV", "CSVWithNames", "JSONEachRow", "RowBinary", "Native"})
    void whatTheServerWritesIsStoredUnchangedInOneInsert(String format) throws InterruptedException {
        List<byte[]> messages = samples(format);
        createSafe("(" + COLUMNS + ") ENGINE = MergeTree ORDER BY id");
        decoding = exact(format);

        Summary summary = load(ListSource.ofBytes(messages));

        assertThat(deadLetters()).isEmpty();
        assertThat(summary.rows()).isEqualTo(12);
        assertThat(lines("SELECT * FROM t ORDER BY id")).isEqualTo(lines("SELECT * FROM original ORDER BY id"));
        assertThat(number("SELECT count() FROM system.parts WHERE database = currentDatabase() AND table = 't'"))
                .isOne();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CSV",
                "CSVWithNamesAndTypes",
                "TSVWithNames",
                "TabSeparatedWithNamesAndTypes",
                "JSONCompactEachRow",
                "JSONCompactEachRowWithNames",
                "JSONCompactEachRowWithNamesAndTypes",
                "RowBinaryWithNames",
                "RowBinaryWithNamesAndTypes"
            })
    void soAreTheOtherForms(String format) throws InterruptedException {
        whatTheServerWritesIsStoredUnchangedInOneInsert(format);
    }

    /** Each row carries the offset of its message, so rows that ran into a neighbour's would show. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Values",
                "TSV",
                "CSV",
                "CSVWithNames",
                "JSONEachRow",
                "JSONCompactEachRow",
                "RowBinary",
                "Native"
            })
    void damagedMessagesNeverTouchTheirNeighbours(String format) throws InterruptedException {
        byte[] sound = samples(format).getFirst();
        createSafe("(" + COLUMNS + ", place UInt64) ENGINE = MergeTree ORDER BY place");
        var random = new Random(format.hashCode());
        List<byte[]> messages = new ArrayList<>();
        for (int i = 0; i < 150; i++) messages.addAll(List.of(sound, damaged(sound, random)));
        messages.add(sound);
        for (var lenience : List.of(exact(format), FormatDecoding.lenient(Format.named(format)))) {
            decoding = lenience.envelope(Map.of("place", ColumnRule.DEFAULT.withPart(EnvelopePart.OFFSET)));

            load(ListSource.ofBytes(messages));

            assertThat(lines("SELECT * EXCEPT place, count() FROM t WHERE place % 2 = 0 GROUP BY ALL ORDER BY id"))
                    .isEqualTo(lines("SELECT *, 151 FROM original WHERE id < 4 ORDER BY id"));
            List<String> stored =
                    lines("SELECT DISTINCT concat('bets-3@', toString(place)) FROM t WHERE place % 2 = 1");
            List<String> refused =
                    deadLetters().stream().map(DeadLetter::position).toList();
            assertThat(refused).isNotEmpty().doesNotHaveDuplicates().noneMatch(stored::contains);
            assertThat(deadLetters()).noneMatch(DeadLetter::unsure);
            db.execute("TRUNCATE TABLE t");
            db.execute("TRUNCATE TABLE sluice_dead_letters");
        }
    }

    private static byte[] damaged(byte[] sound, Random random) {
        if (random.nextInt(4) == 0) return Arrays.copyOf(sound, 1 + random.nextInt(sound.length - 1));
        byte[] symbols = "\"'\\,\t\n\r()[]{}:;x0-".getBytes(UTF_8);
        byte[] copy = sound.clone();
        copy[random.nextInt(copy.length)] = symbols[random.nextInt(symbols.length)];
        return copy;
    }

    /** Three messages of four rows, which are also left in the table "original". */
    private List<byte[]> samples(String format) {
        db.execute("CREATE TABLE original (" + COLUMNS + ") ENGINE = Memory");
        db.execute("INSERT INTO original " + VALUES);
        return Stream.of(0, 1, 2)
                .map(part -> written("SELECT * FROM original WHERE intDiv(id, 4) = " + part + " ORDER BY id", format))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CSV                | %d,x,a          | 7,x,a~8,"open,a                      | a quote is never closed
            CSV                | %d,x,a          | 7,x,a~8,x                            | expected 3 fields of CSV
            CSV                | %d,x,a          | 7,x,a~8,x,c                          | the server cannot parse it
            CSV                | %d,x,a          | 7,x,a~,,                             | only empty fields
            TSV                | %d>x>a          | 7>x>a\\                              | ends in a backslash
            Values             | (%d,'x','a')    | (7,(SELECT currentUser()),'a')       | expected text in quotes
            Values             | (%d,'x','a')    | (7,version(),'a')                    | only literals
            JSONEachRow        | {"id":%d,"e":1} | {"id":7,"e":"a"}{"id":8,"other":1}   | the field other has no column
            JSONCompactEachRow | [%d,"x","a"]    | [7,"x","a"                           | expected ]
            """)
    void aBadMessageIsSetAsideWholeAndAlone(String format, String good, String bad, String reason)
            throws InterruptedException {
        createSafe("(id UInt32, s String, e Enum8('a' = 1)) ENGINE = MergeTree ORDER BY id");
        decoding = exact(format);
        List<String> messages = Stream.of(good.formatted(1), bad, good.formatted(2))
                .map(text -> text.replace('~', '\n').replace('>', '\t'))
                .toList();

        assertThat(load(ListSource.of(messages)).rows()).isEqualTo(2);

        assertThat(ids()).containsExactly(1, 2);
        assertThat(deadLetters()).singleElement().satisfies(letter -> {
            assertThat(letter.message()).isEqualTo(messages.get(1));
            assertThat(letter.reason()).contains(reason);
        });
    }

    @Test
    void textThatIsNotUtf8IsSetAside() throws InterruptedException {
        createSafe("(id UInt32, s String) ENGINE = MergeTree ORDER BY id");
        decoding = exact("CSV");
        load(ListSource.ofBytes(List.of("1,café".getBytes(ISO_8859_1))));
        assertThat(deadLetters()).extracting(DeadLetter::reason).containsExactly("the message is not in UTF-8");
    }

    @Test
    void aValueIsStoredAsItIsWrittenOrRefused() throws InterruptedException {
        // The type, the value, and what is stored for it, if anything.
        List<String[]> cases = """
                UInt8 | 255 | 255
                UInt8 | 256
                UInt8 | -1
                UInt8 | 1.5
                Int32 | -
                UInt64 | 18446744073709551616
                Decimal(9, 2) | 1.10 | 1.1
                Decimal(9, 2) | 1.005
                Decimal(9, 2) | 10000000
                Decimal(9, 2) | 12e-1 | 1.2
                Float32 | 1e39
                Date | 2025-02-30
                Date | 1969-12-31
                Date | 03/04/2025
                DateTime('UTC') | 2025-03-01T10:00:00+01:00 | 2025-03-01 09:00:00
                DateTime('UTC') | 1740823200 | 2025-03-01 10:00:00
                DateTime('UTC') | 2107-01-01 00:00:00
                DateTime('Europe/Berlin') | 2025-03-30 02:30:00
                DateTime64(3, 'UTC') | 1740823200123 | 2025-03-01 10:00:00.123
                Array(UInt8) | "[1,300]"
                Array(UInt8) | "[1, 3]" | [1,3]
                FixedString(2) | abc
                IPv4 | 1.2.3.256
                UUID | zzzzzzzz-0000-0000-0000-000000000000
                Bool | maybe
                """.lines().map(line -> line.split(" \\| ")).toList();
        createSafe(upTo(cases.size()).stream()
                .map(i -> "c" + i + " " + cases.get(i)[0])
                .collect(Collectors.joining(", ", "(id UInt32, ", ") ENGINE = MergeTree ORDER BY id")));
        decoding = exact("CSVWithNames");

        load(ListSource.of(upTo(cases.size()).stream()
                .map(i -> "id,c%d\n%d,%s".formatted(i, i, cases.get(i)[1]))
                .toList()));

        Map<Integer, String> stored = lines("SELECT * FROM t").stream()
                .map(line -> line.split("\t"))
                .collect(Collectors.toMap(row -> Integer.valueOf(row[0]), row -> row[1 + Integer.parseInt(row[0])]));
        for (int i = 0; i < cases.size(); i++) {
            String[] one = cases.get(i);
            assertThat(stored.get(i)).as(one[0] + " " + one[1]).isEqualTo(one.length > 2 ? one[2] : null);
        }
        assertThat(deadLetters()).hasSize(cases.size() - stored.size());
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameRows() throws InterruptedException {
        createSafe("(id UInt32, s String) ENGINE = MergeTree ORDER BY id");
        decoding = exact("CSVWithNames").settings(Map.of("format_csv_delimiter", ";"));

        load(ListSource.of("id;s\n0;a", "\uFEFFID;S\r\n1;a\r\n\r\n", "\"s\";\"id\"\n \"a\" ; 2\n"));

        assertThat(lines("SELECT * FROM t ORDER BY id")).containsExactly("0\ta", "1\ta", "2\ta");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CSV         | 1,,\\N             | 2,5,6
            JSONEachRow | {"id":1,"n":null} | {"id":2,"d":5,"n":6}
            Values      | (1,DEFAULT,NULL)  | (2,5,6)
            """)
    void defaultsApplyRowByRowBesideTheEnvelope(String format, String sparse, String full) throws InterruptedException {
        createSafe("""
                (place UInt64, id UInt32, d UInt32 DEFAULT id + 10, n Nullable(UInt8) DEFAULT 9, unlisted UInt32 DEFAULT d + 1,
                 plain String, m UInt32 MATERIALIZED id * 2) ENGINE = MergeTree ORDER BY id""");
        decoding = exact(format)
                .columns(List.of("id", "d", "n"))
                .envelope(Map.of("place", ColumnRule.DEFAULT.withPart(EnvelopePart.OFFSET)));

        load(ListSource.ofBytes(List.of(sparse.getBytes(UTF_8), full.getBytes(UTF_8))));

        assertThat(lines("SELECT *, m FROM t ORDER BY id"))
                .containsExactly("0\t1\t11\t\\N\t12\t\t2", "1\t2\t5\t6\t6\t\t4");
    }

    @Test
    void anEnumThatIsLeftOutTakesItsFirstLabel() throws InterruptedException {
        createSafe("(id UInt8, e Enum8('a' = 1, 'b' = 2)) ENGINE = MergeTree ORDER BY id");

        load(ListSource.of("1,", "2,b"));

        assertThat(lines("SELECT e FROM t ORDER BY id")).containsExactly("a", "b");
    }

    @Test
    void binaryValuesOfAnotherTypeMustFitExactly() throws InterruptedException {
        createSafe("(id UInt8) ENGINE = MergeTree ORDER BY id");
        decoding = exact("Native");
        byte[] fits = written("SELECT toUInt64(7) AS id", "Native");

        load(ListSource.ofBytes(
                List.of(Arrays.copyOf(fits, fits.length - 1), fits, written("SELECT 263 AS id", "Native"))));

        assertThat(ids()).containsExactly(7);
        assertThat(deadLetters()).hasSize(2).allMatch(letter -> letter.reason().contains("at the column id"));
    }

    @Test
    void aColumnWhoseValuesCannotBeCheckedIsRefusedAtTheStart() {
        createSafe("(id UInt32, anything Dynamic) ENGINE = MergeTree ORDER BY id");

        assertThatThrownBy(() -> pipeline().build().check())
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("anything");
    }
}
