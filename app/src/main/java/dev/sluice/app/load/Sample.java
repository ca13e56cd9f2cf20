package dev.sluice.app.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.FileLoad;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The well-formed objects at the start of a file. */
final class Sample {
    private static final int MAX_MESSAGES = 25_000;
    private static final int MAX_LENGTH = 8 << 20;
    private static final Pattern QUOTED_NUMBER =
            Pattern.compile("[-+]?[0-9]{1,400}(\\.[0-9]{0,400})?([eE][-+]?[0-9]{1,4})?");
    private static final JsonFactory JSON = new JsonFactory();

    private final List<Message> messages = new ArrayList<>();
    private long bytes;

    private int seen;

    private Sample() {}

    static Sample of(Path file) throws IOException {
        var sample = new Sample();
        FileLoad.preview(file, sample::add);
        if (sample.messages.isEmpty())
            throw new RefusedException("cannot infer a table from " + file + ": it does not begin with JSON objects");
        return sample;
    }

    String lines() {
        return messages.stream().map(Message::text).collect(joining("\n"));
    }

    List<Message> messages() {
        return messages;
    }

    private boolean add(Message message) {
        if (beyondFloats(message).isPresent()) {
            messages.add(Message.of("sample", seen, message.text().getBytes(UTF_8)));
            bytes += message.length();
        }
        return ++seen < MAX_MESSAGES && bytes < MAX_LENGTH;
    }

    /** By top-level field, a number in it that a Float64 would change. Empty if the load will make a dead letter of the message. */
    static Optional<Map<String, String>> beyondFloats(Message message) {
        if (message.length() > Message.MAX_BYTES) return Optional.empty();
        Map<String, String> found = new HashMap<>();
        try (JsonParser parser = JSON.createParser(message.array(), message.start(), message.length())) {
            String field = "";
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int depth = parser.getParsingContext().getNestingDepth();
                if (depth == (token.isStructStart() ? 1 : 0) && token != JsonToken.START_OBJECT && !token.isStructEnd())
                    return Optional.empty();
                if (token == JsonToken.FIELD_NAME && depth == 1) field = parser.currentName();
                if (isNumber(parser) && !fitsFloat(new BigDecimal(parser.getText())))
                    found.putIfAbsent(field, parser.getText());
            }
            return Optional.of(found);
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static boolean isNumber(JsonParser parser) throws IOException {
        return parser.currentToken().isNumeric()
                || (parser.hasToken(JsonToken.VALUE_STRING)
                        && QUOTED_NUMBER.matcher(parser.getText()).matches());
    }

    private static boolean fitsFloat(BigDecimal number) {
        if (number.precision() <= 15 && Math.abs(number.scale()) < 100) return true;
        double nearest = number.doubleValue();
        if (Double.isInfinite(nearest)) return false;
        BigDecimal printed = new BigDecimal(nearest).round(new MathContext(number.precision()));
        return printed.compareTo(number) == 0 || BigDecimal.valueOf(nearest).compareTo(number) == 0;
    }
}
