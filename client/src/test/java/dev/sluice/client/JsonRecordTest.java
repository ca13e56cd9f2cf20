package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON columns, read as records and plain objects. */
class JsonRecordTest extends ServerFixture {
    record Player(int playerId, String name) {}

    record Leg(String market, double odds) {}

    record Slip(BigDecimal stake, Instant at, Player player, List<Leg> legs, Map<String, Long> limits) {}

    record Event(long id, Slip slip) {}

    static final class Plain {
        int playerId;
        Object rest;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JSON
            JSON(max_dynamic_paths = 0)
            JSON(stake Nullable(Decimal(9, 2)))
            Nullable(JSON)
            """)
    void recordsComeBackAsTheyWent(String type) {
        var full = new Slip(
                new BigDecimal("9.99"),
                Instant.parse("2025-03-01T10:00:00.123Z"),
                new Player(7, "Ann"),
                List.of(new Leg("win", 1.5), new Leg(null, 2)),
                Map.of("day", 10L, "week.soft", 50L));
        List<Event> events = List.of(new Event(1, full), new Event(2, new Slip(null, null, null, List.of(), null)));
        String table = table("id UInt8, slip " + type);
        db.insert(table, events);
        assertThat(db.query("SELECT * FROM " + table).list(Event.class)).isEqualTo(events);
        assertThat(db.query("SELECT slip FROM " + table)
                        .list(Row.class)
                        .getFirst()
                        .get(0, Slip.class))
                .isEqualTo(full);
    }

    @Test
    void anOnlyColumnFillsTheObjectItself() {
        Plain plain = read("{\"player_id\": 7, \"rest\": {\"a\": {\"b\": true}}, \"other\": 1}", Plain.class);
        assertThat(plain.playerId).isEqualTo(7);
        assertThat(plain.rest).isEqualTo(Map.of("a.b", true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"player": {"name": "a"}}                    | path player.playerId: it is absent
            {"player": {"player_id": 1.5}}               | path player.player_id: this Float64 cannot be read as Integer
            {"player": {"player_id": 1, "PlayerID": 2}}  | several of the keys
            {"player": 1}                                | path player: this Int64 cannot be read as Player
            {"stake": {"a": 1}}                          | path stake: an object cannot be read as BigDecimal
            {"stake": 1, "stake.a": 1}                   | both a value and paths below it
            """)
    void whatDoesNotFitIsNamed(String json, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(json, Slip.class))
                .withMessageContaining(reason);
    }

    private <T> T read(String json, Class<T> type) {
        return db.query("SELECT {text:String}::JSON AS j").param("text", json).one(type);
    }
}
