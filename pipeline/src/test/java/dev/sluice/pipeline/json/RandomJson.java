package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.stream.Stream;

/** Valid JSON in every spelling, and damaged copies of it. */
public final class RandomJson {
    /** One character a byte. The last ones are UTF-8 that is cut short, too long, a surrogate, and out of range. */
    private static final String[] SPLINTERS =
            ("{ } [ ] , : \" \\ \\u \\ud83d \\ude00 0 1 - + . e E null true NaN -Infinity"
                            + " \n \r \t \0 \177 \200 \377 \303 \342\202 \300\200 \340\237\277 \355\240\200 \364\220\200\200")
                    .split(" ", -1);

    private final Random random;

    public RandomJson(Random random) {
        this.random = random;
    }

    public String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public String space() {
        return random.nextInt(4) > 0 ? "" : pick(" ", "\t", "  ");
    }

    public String value(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> quote(text(20));
            case 1 -> number();
            case 2 -> pick("true", "false", "null");
            case 3 -> list("[", Stream.generate(() -> value(depth - 1)).limit(random.nextInt(4)), "]");
            default -> object(depth);
        };
    }

    public String object(int depth) {
        return list(
                "{", Stream.generate(() -> member(text(20), value(depth - 1))).limit(random.nextInt(4)), "}");
    }

    public String member(String name, String value) {
        return quote(name) + space() + ":" + space() + value;
    }

    public String list(String open, Stream<String> parts, String close) {
        return parts.map(part -> space() + part + space()).collect(joining(",", open, close));
    }

    public String number() {
        return pick("", "", "-")
                + (random.nextInt(4) == 0 ? "0" : (1 + random.nextInt(9)) + digits(random.nextInt(22)))
                + (random.nextBoolean() ? "" : "." + digits(1 + random.nextInt(12)))
                + (random.nextInt(3) > 0 ? "" : pick("e", "E") + pick("", "+", "-") + random.nextInt(45));
    }

    public String digits(int count) {
        var digits = new StringBuilder();
        boolean round = random.nextInt(4) == 0;
        while (digits.length() < count) digits.append(round ? 0 : random.nextInt(10));
        return digits.toString();
    }

    public String text(int maxCodePoints) {
        var text = new StringBuilder();
        boolean plain = random.nextBoolean();
        for (int i = random.nextInt(maxCodePoints + 1); i > 0; i--) {
            text.appendCodePoint(
                    switch (plain ? 0 : random.nextInt(8)) {
                        case 1 -> random.nextInt(0x80);
                        case 2 -> "\"\\/{}[],:\n".charAt(random.nextInt(10));
                        case 3 -> random.nextInt(0x80, 0x900);
                        case 4 ->
                            random.nextBoolean() ? random.nextInt(0x800, 0xd800) : random.nextInt(0xe000, 0x10000);
                        case 5 -> random.nextInt(0x10000, 0x110000);
                        default -> random.nextInt('a', 'z' + 1);
                    });
        }
        return text.toString();
    }

    /** A string literal, with the escapes that it needs and some that it does not. */
    public String quote(String text) {
        var literal = new StringBuilder("\"");
        boolean eager = random.nextInt(5) == 0;
        text.codePoints().forEach(c -> {
            int simple = "\"\\/\b\f\n\r\t".indexOf(c);
            if (c >= ' ' && c != '"' && c != '\\' && !(eager && random.nextBoolean())) {
                literal.appendCodePoint(c);
            } else if (simple >= 0 && random.nextInt(4) > 0) {
                literal.append('\\').append("\"\\/bfnrt".charAt(simple));
            } else {
                for (char unit : Character.toChars(c))
                    literal.append("\\u").append(String.format(random.nextBoolean() ? "%04x" : "%04X", (int) unit));
            }
        });
        return literal.append('"').toString();
    }

    /** Cuts the bytes short, or drops, adds or changes a few. */
    public byte[] damage(byte[] bytes) {
        int at = random.nextInt(bytes.length + 1);
        var damaged = new ByteArrayOutputStream();
        damaged.write(bytes, 0, at);
        if (random.nextInt(4) > 0) damaged.writeBytes(pick(SPLINTERS).getBytes(ISO_8859_1));
        else if (random.nextBoolean()) damaged.write(random.nextInt(256));
        int resume = random.nextInt(8) == 0 ? bytes.length : Math.min(bytes.length, at + random.nextInt(3));
        damaged.write(bytes, resume, bytes.length - resume);
        return damaged.toByteArray();
    }
}
