package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.MapColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.TypedValue;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.column.VariantColumn;
import dev.sluice.client.wire.MalformedDataException;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireBytesTest {
    /** A group that ends in a colon is a UInt64 whose other bytes are zero. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UInt16                    | 1 258                 | 0100 0201
            Int32                     | -2 1                  | feffffff 01000000
            Int128                    | -1 2                  | ffffffffffffffffffffffffffffffff 02: 00:
            Float32                   | 1 -2                  | 0000803f 000000c0
            Bool                      | true false            | 01 00
            Decimal(9, 2)             | 0.01 -0.02            | 01000000 feffffff
            Date                      | 1970-01-02 2149-06-06 | 0100 ffff
            Enum8('a' = -1, 'b' = 2)  | a b                   | ff 02
            IPv4                      | 1.2.3.4 0.0.0.1       | 04030201 01000000
            IPv6                      | 102:: ::1             | 0102: 00: 00: 0000000000000001
            String                    | é ab                  | 02c3a9 026162
            FixedString(2)            | a\\0 bc                | 6100 6263
            Nullable(UInt8)           | \\N 5                 | 0100 0005
            Array(UInt8)              | [7,8] []              | 02: 02: 0708
            Tuple(a UInt8, b String)  | (1,'x') (2,'')        | 0102 0178 00
            Map(String, UInt8)        | {'k':9} {}            | 01: 01: 016b 09
            LowCardinality(String)    | a a                   | 01: 0006: 02: 00 0161 02: 0101
            LowCardinality(Nullable(String)) | \\N a          | 01: 0006: 03: 00 00 0161 02: 0002
            Array(LowCardinality(String))    | [] []          | 01: 00: 00:
            Array(LowCardinality(String))    | [] ['a']       | 01: 00: 01: 0006: 02: 00 0161 01: 01
            BFloat16                  | 1 -2                  | 803f 00c0
            Time                      | 00:00:01 -00:00:02    | 01000000 feffffff
            IntervalDay               | 1 2                   | 01: 02:
            Tuple()                   | () ()                 | 30 30
            Nullable(Nothing)         | \\N \\N             | 0101 3030
            Variant(String, Int8)     | a \\N                | 00: 01ff 0161
            Dynamic                   | 7 a                   | 01: 0202 04496e7438 06537472696e67 00: 0002 07 0161
            Dynamic(max_types=0)      | [7] \\N              | 01: 0000 00: 00ff 041e070107
            JSON(t Int8)              | {"a":7,"t":1} {"t":2} | 00: 0101 0161 01: 0101 04496e7438 00: 0102 00ff 07 00: 00:
            JSON(max_dynamic_paths=0) | {"a":{"b":7}} {}      | 00: 0000 01: 01: 03612e62 020707
            """)
    void twoRowsMatchTheirBytes(String type, String values, String hex) throws IOException {
        byte[] wire = block(type, hex);
        Block block = read(oneByteAtATime(wire));
        Column column = block.column("c");
        assertThat(ValueText.display(column, 0) + " " + ValueText.display(column, 1))
                .isEqualTo(values);
        assertThat(write(block)).isEqualTo(wire);
        for (int length = 0; length < wire.length; length++) {
            var cut = new ByteArrayInputStream(wire, 0, length);
            assertThatThrownBy(() -> read(cut)).as("cut at %d", length).isInstanceOf(EOFException.class);
        }
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Array(UInt8)           | 02: 01: 0708                  | below the one before
            Array(UInt8)           | ffffffffffffffff              | an array offset
            String                 | ffffffff7f                    | a string's length
            String                 | ffffffffffffffffffffff        | more than 64 bits
            LowCardinality(String) | 02:                           | unknown LowCardinality version
            LowCardinality(String) | 01: 0007:                     | shared between blocks
            LowCardinality(String) | 01: 0406:                     | index type
            LowCardinality(String) | 01: 0006: 01: 00 03:          | 3 dictionary indexes for 2 rows
            LowCardinality(String) | 01: 0006: 01: 00 02: 0001     | a dictionary index
            QBit(Float32, 2)       | 00                            | QBit(Float32, 2) is not supported
            LowCardinality(FixedString(9999999)) | 01:             | not supported
            Variant(Int8, String)  | 01:                           | unknown form 1
            Variant(Int8, String)  | 00: 0200                      | a Variant's tag
            Dynamic                | 09:                           | unknown Dynamic version
            Dynamic                | 03:                           | use_flattened_dynamic_and_json_serialization
            Dynamic                | 01: 00 ff01                   | number of types
            Dynamic                | 01: 0000 00: 00ff 0107        | cut short
            Dynamic                | 01: 0000 00: 00ff 03070000    | goes on after its end
            Dynamic                | 01: 0000 00: 00ff 0125        | -Merge
            Dynamic                | 01: 0000 00: 00ff 017f        | binary code 127
            Dynamic                | 01: 0000 00: 00ff 022b20      | cannot have the type Dynamic
            Dynamic                | 01: 0000 00: 00ff 061e1f00ffff7f | empty tuples
            Dynamic                | 01: 0000 00: 00ff 081e2316ffff7f0101 | the width of a Nullable
            JSON                   | 01:                           | write_json_as_string
            JSON                   | 00: 0000 02: 02: 01610161 020701020702 | two values for the path a
            """)
    void refusesImpossibleBytes(String type, String hex, String reason) {
        assertThatThrownBy(() -> read(new ByteArrayInputStream(block(type, hex))))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContainingAll("column `c`", reason);
    }

    @Test
    void typesThatTheDataNamesCannotNestWithoutEnd() {
        String arrayOfDynamic = "01: 0101 0e" + HexFormat.of().formatHex("Array(Dynamic)".getBytes(UTF_8)) + " 00: ";
        String sharedArrays = "01: 0000 00: 00ff 80f403" + "1e2b2001".repeat(16_000);
        for (String hex : List.of(arrayOfDynamic.repeat(10_000).strip(), sharedArrays)) {
            assertThatThrownBy(() -> read(new ByteArrayInputStream(block("Dynamic", hex))))
                    .isInstanceOf(MalformedDataException.class)
                    .hasMessageContaining("nested over 200 deep");
        }
    }

    @Test
    void aDictionaryEntryInADynamicIsHeldOnce() throws IOException {
        Column column = Column.of("Dynamic", UTC);
        var value = new TypedValue("LowCardinality(String)", "x".repeat(10_000));
        for (int row = 0; row < 1000; row++) column.append(value);
        Block block = read(new ByteArrayInputStream(write(new Block(List.of("c"), List.of(column)))));
        assertThat(block.column("c").get(999)).isEqualTo(value.value());
        assertThat(block.footprint()).isLessThan(100_000);
    }

    @Test
    void variantsWithinVariantsAreSortedInReasonableTime() {
        String type = "Variant(String, Array(".repeat(60) + "Int8" + "))".repeat(60);
        assertThat(((VariantColumn) Column.of(type, UTC)).members().getLast().type())
                .isEqualTo("String");
    }

    @Test
    void aFalseLengthTakesNoMemory() {
        assertThatThrownBy(() -> read(new ByteArrayInputStream(block("String", "8080808004 61"))))
                .isInstanceOf(EOFException.class);
    }

    @Test
    void refusesToWriteARowThatIsNotComplete() {
        refuses("Nullable(UInt8)", column -> ((NullableColumn) column).values().append(1));
        refuses("Array(UInt8)", column -> ((ArrayColumn) column).elements().append(1));
        refuses("Map(UInt8, UInt8)", column -> ((MapColumn) column).values().append(1));
        refuses(
                "Tuple(UInt8, UInt8)",
                column -> ((TupleColumn) column).elements().getLast().append(1));
    }

    private static void refuses(String type, Consumer<Column> startRow) {
        Column column = Column.of(type, UTC);
        column.appendZero();
        startRow.accept(column);
        assertThatIllegalArgumentException().as(type).isThrownBy(() -> write(new Block(List.of("c"), List.of(column))));
    }

    private static byte[] block(String type, String hex) throws IOException {
        var sink = new ByteArrayOutputStream();
        sink.write(new byte[] {0, 1, 2, 1, 'c', (byte) type.length()}); // No info, one column, two rows, its name.
        for (char c : type.toCharArray()) sink.write(c);
        sink.write(0);
        for (String group : hex.split(" ", -1)) {
            byte[] bytes = HexFormat.of().parseHex(group.replace(":", ""));
            sink.write(group.endsWith(":") ? Arrays.copyOf(bytes, 8) : bytes);
        }
        return sink.toByteArray();
    }

    private static Block read(InputStream stream) throws IOException {
        return NativeFormat.read(new WireInput(stream), Block.EMPTY, UTC);
    }

    private static byte[] write(Block block) throws IOException {
        var sink = new ByteArrayOutputStream();
        var out = new WireOutput(sink);
        NativeFormat.write(out, block);
        out.flush();
        return sink.toByteArray();
    }

    private static InputStream oneByteAtATime(byte[] bytes) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, 1);
            }
        };
    }
}
