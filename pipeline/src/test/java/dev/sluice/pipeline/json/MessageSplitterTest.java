package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageSplitterTest {
    private static final String BOM = "\357\273\277";
    private static final Pattern SEPARATORS = Pattern.compile("(?:[ \t\r\n,\\[\\]]|" + BOM + ")*+");

    /** Each message is between {@code <} and {@code >}. A quote is {@code '}, and a line feed {@code ~}. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ~\r~",
                "<{'a':1}>~<{'a':2}>~",
                "<{'a':1}>~<{'a':2}>",
                "<{'a':1}>\r~<{'a':2}>\r~",
                "~~<{'a':1}>  ~ \t~\r~  <{'a':2}>~~",
                BOM + "<{'a':1}>~" + BOM + "<{'a':2}>",
                BOM + "[<{'a':1}>]",
                "<{'a':1},>~<{'a':2},>~",
                "<{'a':1}{'a':2}>~<{'a':3}>",
                "<{'a':'}\\'{\\\\'}>~<{'a':'['}>",
                "[]~[ ]~[~]",
                "[<{'a':[1,2]}>,<{'a':'],'}>]",
                "[<{'a':1}>,]~[ <{'a':2}> , <{'a':3}> ]~<{'a':4}>",
                "[~<{'a':1}>,~<{'a':2}>~,<{'a':3}>~]",
                "[~  <{~    'a': [~      {~        'b': 1~      }~    ]~  }>,~  <{~    'a': []~  }>~]~",
                "[ <{~  'a' : 1~}>, <{~  'a' : 2~}> ]",
                "<{~'a': [~{~'b': 1~},~{~'b': 2~}~]~}>~<{~'a':~{~}~}>",
                "<{~\t'a': {~\t\t'b': 1~\t}~}>~<{~\t'a': 2~}>",
                "<{\r~  'a': 1\r~},>\r~<{\r~  'a': 2\r~},>\r~",
                "<{~  'a': 1~}><{~  'a': 2~}>",
                "<{~  'a': 1 }>~<{~  'a': 2 }>",
                "<{'a': 1,~ 'b': 2}>~<{'a': 3,~'b':~{'c': 4}}>",
                // Broken lines
                "<{'id':1}>~<{'id':>~<{'id':3}>",
                "<{'id':'cut>~<{'id':2}>~<{'id':'cut\\>~<{'id':4}>",
                "<{'l':[>~<{'id':2}>~<{'id':3}>",
                "<{'l':[{'id':1},>~<{'id':2}>",
                "<{>~<{'id':2}>~<{>",
                "<{'a':{}>~<{'id':2}>",
                "<{'a':1} {'b':{}>~<{'id':2}>~<{'id':3}>",
                "<{'a':1}}>~<{'id':2}>",
                "<{'id':>~<{'id':2}>~<'x':1}>",
                "<{'id':>~" + BOM + "<{'id':2}>",
                "<[INFO] started>~<[1,2]>~<null>~<'text>~<a,b>~<{'id':2}>",
                // Broken elements
                "[<{'a':1}>,<{'a':oops}>,<7>,<'text'>,<{'a':3}>]",
                "[<{'a' {'b':1}}>,<{'a':2}>]",
                "[<{'a':1}}>,<{'a':2,'l':[{'b':1},{'b':2}]}>]",
                "[<{'a':{'x':1}},'l':[{'b':1},{'b':2}]}>,<{'a':2}>]",
                "[<{'l':{'b':1},{'b':2}],'x':1}>,<{'a':2}>]",
                "[<{'a':1}>,<{'a':2,{'a':3}]>",
                "[<{'a':1}>,<{'a':>",
                "[~<{'a':1}>,~<{'a':,>~<{'a':'cut>~<{'a':4}>~]",
                "[<{'a':>~ <{'a':2}>,~ <{'a':3}>]",
                // Broken pretty objects
                "<{~  'l': [~    {~      'b': 1~    },>~<{~  'a': 2~}>",
                "<{~  'a': oops,~  'l': [~    {~      'b': 1~    }~  ]~}>~<{~  'a': 2~}>",
                "<{~  'a': 'cut,~  'l': [~    {'b': 1}~  ]~}>~<{~  'a': 2~}>",
                "<{~  'l': [~    {~      't': 'one~two'~    },~    {~      'b': 1~    }~  ]~}>~<{~  'a': 2~}>",
                "<{~  'a': {'x': 1}},~  'l': [~    {'b': 1}~  ]~}>~<{~  'a': 2~}>",
                "[~  <{~    'a': {'x': 1}},~    'b': 1~  }>,~  <{~    'a': 2~  }>~]",
                "[~  <{~    'a': [~  }>,~  <{~    'a': 2~  }>~]",
                "[ <{~  'a' : {~}>, <{~  'a' : 2~}>, <{~  'a' : 'cut~}>, <{~  'a' : 4~}> ]",
                "<{~\t'a': {~\t\t'b': 1~}>~<{~\t'a': 2~}>",
                "<{~'a': oops,~'l': [~{~'b': 1~},~{~'b': 2~}~]~}>~<{~'a': 2~}>",
                "<{~'a': 'cut,~'l': [~{~'b': 1~}~]~}>~<{~'a': 2~}>",
                "<{~'l': [~{~'b': 1~},~{~'b': 2~}>~<{~'a': 2~}>",
                "[~<{~'a': 1,>~<{~'a': 2~}>,~<{~'a': 3~}>~]",
            })
    void findsTheMarkedMessages(String notation) throws IOException {
        String marked = notation.replace('\'', '"').replace('~', '\n');
        String input = marked.replaceAll("[<>]", "");
        List<String> expected = Pattern.compile("<([^>]*)>")
                .matcher(marked)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(Split.of(input)).extracting(Split::text).isEqualTo(expected);
        assertIsSound(input, new Random(1));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyBytesSplitAlikeHoweverTheyArrive(long seed) throws IOException {
        var random = new Random(seed);
        var json = new RandomJson(random);
        for (int i = 0; i < 1500; i++) {
            var input = new StringBuilder("\n\n");
            for (int pieces = random.nextInt(i % 100 == 0 ? 2000 : 60); pieces > 0; pieces--) {
                String object = new String(json.object(2).getBytes(UTF_8), ISO_8859_1);
                input.append(json.pick(
                        object, "{}", "{", "{\n", "}", "}\n{", "}\r\n{", "[", "]", ",", ":", "\"a\":", "\"", "\\", "\n",
                        "\n", "\n  ", " ", "1", BOM, "\357"));
            }
            assertIsSound(input.toString(), random);
        }
    }

    @Test
    void aStreamOfManyWindowsSplitsAsItDoesInPlace() throws IOException {
        var random = new Random(5);
        var json = new RandomJson(random);
        var input = new StringBuilder("{\"long\":\"" + "x".repeat(600_000) + "\"}\n");
        while (input.length() < 2 << 20) {
            byte[] line = json.object(3).getBytes(UTF_8);
            input.append(new String(random.nextInt(5) == 0 ? json.damage(line) : line, ISO_8859_1))
                    .append('\n');
        }
        assertIsSound(input.toString(), random);
    }

    @Test
    void aDamagedLineTakesNoOtherWithIt() throws IOException {
        var json = new RandomJson(new Random(6));
        for (int i = 0; i < 10_000; i++) {
            String bad = new String(json.damage(json.object(3).getBytes(UTF_8)), ISO_8859_1);
            assertThat(Split.of("{\"id\":1}\n" + bad + "\n{\"id\":3}\n{\"id\":4}"))
                    .extracting(Split::text)
                    .as(bad)
                    .startsWith("{\"id\":1}")
                    .endsWith("{\"id\":3}", "{\"id\":4}");
        }
    }

    @ParameterizedTest
    @CsvSource({"'', '  ', ''", "'', '\t', ''", "'  ', '  ', ','"})
    void noLostCharacterOfAnIndentedObjectReachesANeighbourOrFreesAnInnerObject(
            String margin, String step, String comma) throws IOException {
        String good =
                "{\n>'id': 1,\n>'o': {\n>>'in': 'x'\n>},\n>'l': [\n>>{\n>>>'in': 2\n>>},\n>>{\n>>>'in': 3\n>>}\n>],\n>'z': 4\n}"
                        .replace('\'', '"')
                        .replace(">", step)
                        .replace("\n", "\n" + margin);
        String between = comma + "\n" + margin;
        for (int at = 0; at < good.length(); at++) {
            if (Character.isWhitespace(good.charAt(at))) continue;
            for (String bad : List.of(good.substring(0, at) + good.substring(at + 1), good.substring(0, at + 1))) {
                String input = (comma.isEmpty() ? "" : "[\n" + margin) + String.join(between, good, bad, good, good);
                List<String> texts = Split.of(input).stream()
                        .map(split -> split.text().replaceAll(",$", ""))
                        .toList();
                assertThat(texts).as(bad).startsWith(good).endsWith(good, good);
                assertThat(texts).as(bad).noneMatch(text -> text.matches("(?s)\\{\\s*\"in\".*"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"'', '\n', ''", "'[', ',', ']'", "'[\n', ',\n', '\n]'"})
    void aDeepMessageLeavesItsNeighboursAlone(String open, String between, String close) throws IOException {
        String deep = "{\"a\":".repeat(100_000) + "1" + "}".repeat(100_000);
        assertThat(Split.of(open + String.join(between, "{}", deep, "{}") + close))
                .extracting(split -> split.text().length())
                .containsExactly(2, deep.length(), 2);
    }

    /** In quadratic time, any of these would run for hours. */
    @ParameterizedTest
    @ValueSource(
            strings = {"{\"a\":\n", "{\"a\":[\n", "{\n", "[\n", "[ ", "{", "\"\n", "{\n\"a\":[\n", "[{},\"", "{}\r"})
    void hostileInputTakesLinearTime(String piece) throws IOException {
        String input = piece.repeat(200_000 / piece.length());
        assertCovers(input, Split.of(input, () -> 4096));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void refusesWideEncodings(String charset) {
        for (String mark : List.of("", "\ufeff")) {
            String input = new String((mark + "{\"a\":1}").getBytes(Charset.forName(charset)), ISO_8859_1);
            assertThatThrownBy(() -> Split.of(input, () -> 1))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("save it as UTF-8");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\037\213\010\0", "\050\265\057\375"})
    void refusesCompressedInput(String input) {
        assertThatThrownBy(() -> Split.of(input))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("compressed");
    }

    private static void assertIsSound(String input, Random random) throws IOException {
        List<Split> whole = Split.of(input);
        assertCovers(input, whole);
        assertThat(Split.of(input, () -> 1)).as("%s", input).isEqualTo(whole);
        assertThat(Split.of(input, () -> 1 + random.nextInt(1 << random.nextInt(12))))
                .as("%s", input)
                .isEqualTo(whole);
    }

    /** The messages are in order, where they say they are, and only separators lie between them. */
    private static void assertCovers(String input, List<Split> splits) {
        int end = 0;
        int counted = 0;
        long line = 1;
        for (Split split : splits) {
            assertThat(input.substring(end, (int) split.offset())).matches(SEPARATORS);
            for (; counted < split.offset(); counted++) line += input.charAt(counted) == '\n' ? 1 : 0;
            end = counted + Math.max(1, split.text().length());
            assertThat(split).isEqualTo(new Split(counted, line, input.substring(counted, end)));
        }
        assertThat(input.substring(end)).matches(SEPARATORS);
    }
}
