package dev.sluice.pipeline.decode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sluice.client.column.Column;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Holds the decoders that work a word at a time against parsers that do not, on values with a character or two changed. */
class QuickWaysTest {
    private static final String REFUSED = "refused";

    @Test
    void uuids() {
        compare("UUID", "", "0123abcd-89AB-cdef-0123-456789abcdeF", "0123456789afAFgG@`/:-é ", byColumn("UUID"));
    }

    @Test
    void addresses() {
        compare("IPv4", "", "10.0.255.17", "0123456789../:é ", byColumn("IPv4"));
    }

    @Test
    void timesOfDay() {
        compare("DateTime64(9, 'UTC')", "2025-03-01T", "19:45:37.12345678", "0123456789:;/*é", text -> {
            // The forms that only one of the two takes.
            String time = text.replaceFirst("^(\\d:)", "0$1").replaceFirst("(\\.\\d{9})\\d+$", "$1");
            try {
                return time.endsWith(".")
                        ? REFUSED
                        : LocalTime.parse(time)
                                .atDate(LocalDate.of(2025, 3, 1))
                                .toInstant(ZoneOffset.UTC)
                                .toString();
            } catch (DateTimeException e) {
                return REFUSED;
            }
        });
    }

    private static UnaryOperator<String> byColumn(String type) {
        return text -> {
            Column column = Column.of(type, ZoneOffset.UTC);
            try {
                column.append(text);
                return String.valueOf(column.get(0));
            } catch (IllegalArgumentException e) {
                return REFUSED;
            }
        };
    }

    private static void compare(
            String type, String prefix, String sample, String alphabet, UnaryOperator<String> slow) {
        var random = new Random(1);
        var rows = new TestRows("v " + type);
        for (int round = 0; round < 5000; round++) {
            var text = new StringBuilder(sample);
            for (int edits = random.nextInt(3); edits >= 0; edits--) {
                int at = random.nextInt(text.length());
                char other = alphabet.charAt(random.nextInt(alphabet.length()));
                switch (random.nextInt(6)) {
                    case 0 -> text.insert(at, other);
                    case 1 -> text.deleteCharAt(at);
                    default -> text.setCharAt(at, other);
                }
            }
            String stored = rows.addValue("\"" + prefix + text + "\"");
            assertEquals(slow.apply(text.toString()), stored.startsWith(REFUSED) ? REFUSED : stored, text::toString);
        }
        assertTrue(rows.rows.size() > 200, "too few of the values were valid");
    }
}
