package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonScannerTest {
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final Set<String> ONLY_JACKSON_TAKES = Set.of("+Infinity", "INF", "+INF", "-INF");

    private final JsonScanner in = new JsonScanner();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void agreesWithJackson(long seed) {
        var random = new Random(seed);
        var json = new RandomJson(random);
        int valid = 0;
        int documents = 15_000;
        for (int i = 0; i < documents; i++) {
            byte[] document = json.value(3).getBytes(UTF_8);
            for (int faults = random.nextInt(3); faults > 0; faults--) document = json.damage(document);
            Optional<List<String>> expected = jackson(document);
            String shown = new String(document, UTF_8);
            assertThat(tokens(document, 0, document.length)).as(shown).isEqualTo(expected);

            // What surrounds the message would complete it, if the scanner read too far.
            var larger = new byte[document.length + 40];
            Arrays.fill(larger, (byte) "\"1}]e \200".charAt(random.nextInt(7)));
            int start = random.nextInt(41);
            System.arraycopy(document, 0, larger, start, document.length);
            assertThat(tokens(larger, start, document.length)).as(shown).isEqualTo(expected);
            assertThat(skips(larger, start, document.length)).as(shown).isEqualTo(expected.isPresent());
            if (expected.isPresent()) valid++;
        }
        assertThat(valid).isBetween(documents / 4, documents * 3 / 4);
    }

    @Test
    void aCompoundValueLosesOnlyItsWhiteSpace() {
        var json = new RandomJson(new Random(4));
        for (int i = 0; i < 2000; i++) {
            String document = json.object(3);
            reset(document);
            assertThat(in.value().toString()).isEqualTo(document.replaceAll("(\"(?:[^\"\\\\]|\\\\.)*+\")|[ \t]", "$1"));
        }
    }

    @Test
    void aSpellingMatchesOnlyItsOwnKey() {
        for (int length = 0; length < 24; length++) {
            String key = "\"" + "k".repeat(length) + "\":";
            reset(key);
            in.key();
            Spelling spelling = in.spelling(0);
            for (String rest : List.of("", "1".repeat(20))) {
                reset(key + rest);
                assertThat(in.skipLead(spelling)).isTrue();
                assertThat(in.position()).isEqualTo(key.length());
                for (int at = 0; at < key.length(); at++) {
                    reset(key.substring(0, at) + "x" + key.substring(at + 1) + rest);
                    assertThat(in.skipLead(spelling)).isFalse();
                    in.reset((key + rest).getBytes(UTF_8), 0, at);
                    assertThat(in.skipLead(spelling)).isFalse();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a":         | expected a value at byte 6, but the message ends
            {"a" 1}       | expected a colon at byte 6, but found '1'
            {a:1}         | expected a field name in double quotes at byte 2
            {"a":1,}      | expected a field name in double quotes at byte 8
            [01]          | expected a value at byte 2
            [1.]          | expected a value at byte 2
            [+Infinity]   | expected a value at byte 2
            "\\x"         | expected an escape at byte 2
            "\\u12g4"     | expected a hex digit at byte 6
            "\\ud83d"     | the other half of a surrogate pair
            "\\ude00\\ud83d" | expected a surrogate pair
            "caf\351"     | expected text in UTF-8 at byte 5, but found 0xe9
            """)
    void saysWhatIsWrongAndWhere(String document, String reason) {
        in.reset(("pad" + document).getBytes(ISO_8859_1), 3, document.length());
        assertThatThrownBy(in::skipValue)
                .isInstanceOf(MalformedJsonException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"200, true", "201, false", "1000000, false"})
    void limitsNesting(int depth, boolean taken) {
        byte[] document = ("[".repeat(depth) + "]".repeat(depth)).getBytes(UTF_8);
        assertThat(skips(document, 0, document.length)).isEqualTo(taken);
    }

    private void reset(String document) {
        byte[] bytes = document.getBytes(UTF_8);
        in.reset(bytes, 0, bytes.length);
    }

    private boolean skips(byte[] bytes, int start, int length) {
        in.reset(bytes, start, length);
        try {
            in.skipValue();
            return in.peek() == JsonScanner.END;
        } catch (MalformedJsonException e) {
            return false;
        }
    }

    private Optional<List<String>> tokens(byte[] bytes, int start, int length) {
        in.reset(bytes, start, length);
        List<String> tokens = new ArrayList<>();
        try {
            walk(tokens);
            return in.peek() == JsonScanner.END ? Optional.of(tokens) : Optional.empty();
        } catch (MalformedJsonException e) {
            return Optional.empty();
        }
    }

    private void walk(List<String> tokens) {
        if (in.peek() == '{') {
            tokens.add("{");
            for (boolean more = in.beginObject(); more; more = in.nextMember()) {
                tokens.add("KEY " + in.key());
                walk(tokens);
            }
            tokens.add("}");
        } else if (in.peek() == '[') {
            tokens.add("[");
            for (boolean more = in.beginArray(); more; more = in.nextElement()) walk(tokens);
            tokens.add("]");
        } else {
            Scalar value = in.value();
            tokens.add(value.kind() + " " + value);
        }
    }

    /** Jackson lets some invalid UTF-8 and half a surrogate pair through, so the JDK judges those. */
    private static Optional<List<String>> jackson(byte[] document) {
        try (JsonParser parser = JACKSON.createParser(
                UTF_8.newDecoder().decode(ByteBuffer.wrap(document)).toString())) {
            List<String> tokens = new ArrayList<>();
            do {
                JsonToken token = parser.nextToken();
                if (token == null) return Optional.empty();
                String text = parser.getText();
                if (!UTF_8.newEncoder().canEncode(text) || (token.isNumeric() && ONLY_JACKSON_TAKES.contains(text)))
                    return Optional.empty();
                tokens.add(
                        switch (token) {
                            case FIELD_NAME -> "KEY " + text;
                            case VALUE_STRING -> "STRING " + text;
                            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "NUMBER " + text;
                            case VALUE_TRUE -> "TRUE " + text;
                            case VALUE_FALSE -> "FALSE " + text;
                            case VALUE_NULL -> "NULL " + text;
                            default -> text;
                        });
            } while (!parser.getParsingContext().inRoot());
            return parser.nextToken() == null ? Optional.of(tokens) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
