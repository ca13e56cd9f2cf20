package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link TypesTest} passes every type as a parameter. These are the cases beyond that. */
class ParametersTest extends ServerFixture {
    private static final LocalDateTime NOON = LocalDateTime.parse("2024-01-01T12:00");

    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments("{p:UInt8}", 300),
                arguments("{p:Int8}", 200),
                arguments("{p:UInt64}", BigInteger.TWO.pow(64)),
                arguments("{p:Date}", LocalDate.parse("2200-01-01")),
                arguments("{p:Decimal(9,2)}", new BigDecimal("1.239")),
                arguments("{p:String}", null),
                arguments("{p:Array(UInt8)}", List.of(1, 300)),
                arguments("{p:UInt64}, {p:UInt8}", 300),
                arguments("{p:DateTime64(3)}", Instant.ofEpochMilli(-500)),
                arguments("{p:DateTime}", NOON),
                arguments("{p:Array(DateTime)}", List.of(NOON)),
                arguments("{p:Map(Enum8('a' = 1), DateTime)}", Map.of("a", NOON)),
                arguments("{p:Identifier}", 1),
                arguments("{q:UInt8}", 1),
                arguments("'{p:UInt8}' -- {p:UInt8}", 1));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void refusesWhatTheServerWouldAlter(String select, Object value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT " + select).param("p", value))
                .withMessageMatching(".*parameter \\{?p:.*");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'", "\t", "\n", "C:\\temp", "last\\", "\\N", " padded ", "'); DROP TABLE t; --", "{p:String}"})
    void aStringComesBackTheSame(String text) {
        assertThat(db.query("SELECT {p:String}").param("p", text).one(String.class))
                .isEqualTo(text);
    }

    @Test
    void everyByteComesBack() {
        var bytes = new byte[256];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) i;
        String hex = HexFormat.of().withUpperCase().formatHex(bytes);
        assertThat(db.query("SELECT hex(arrayJoin([{s:String}, {a:Array(String)}[1], {f:FixedString(256)}]))")
                        .param("s", bytes)
                        .param("a", List.of(bytes))
                        .param("f", bytes)
                        .list(String.class))
                .containsExactly(hex, hex, hex);
    }

    @Test
    void floatsKeepEveryBit() {
        var random = new Random(1);
        List<Double> doubles =
                random.longs(2000).mapToObj(Double::longBitsToDouble).toList();
        List<Float> floats = random.ints(2000).mapToObj(Float::intBitsToFloat).toList();
        assertThat(db.query("SELECT arrayJoin({p:Array(Float64)})")
                        .param("p", doubles)
                        .list(Double.class))
                .isEqualTo(doubles);
        assertThat(db.query("SELECT arrayJoin({p:Array(Float32)})")
                        .param("p", floats)
                        .list(Float.class))
                .isEqualTo(floats);
    }

    @Test
    void anInstantIsTheSameInEverySessionZone() {
        for (long millis : new long[] {0, 100, -1000, -1001, -86_400_001, 1_710_037_800_123L}) {
            assertThat(db.query("SELECT toUnixTimestamp64Milli({p:DateTime64(3)})")
                            .param("p", Instant.ofEpochMilli(millis))
                            .setting("session_timezone", "Asia/Tokyo")
                            .one(Long.class))
                    .isEqualTo(millis);
        }
    }

    @Test
    void aLocalTimeIsInTheZoneOfItsType() {
        assertThat(db.query("SELECT {p:DateTime('Asia/Tokyo')}")
                        .param("p", NOON)
                        .one(Instant.class))
                .isEqualTo(Instant.parse("2024-01-01T03:00:00Z"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a b", "a`b", "a\\tb", "it's"})
    void anIdentifierIsNotUnescapedAgain(String name) {
        String sql = "SELECT {p:Identifier} FROM (SELECT 7 AS " + Sql.identifier(name) + ")";
        assertThat(db.query(sql).param("p", name).one(Integer.class)).isEqualTo(7);
    }

    @Test
    void findsAParameterWhereTheServerDoes() {
        String sql = "SELECT /* /* */ ' */ length($$'$$) + { limit : UInt8 } + {limit:UInt64} // '";
        assertThat(db.query(sql).param("limit", 2).one(Integer.class)).isEqualTo(5);
    }
}
