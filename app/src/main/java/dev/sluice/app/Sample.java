package dev.sluice.app;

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
import java.util.HashMap;
import java.util.Map;

/** The well-formed objects at the start of a file. */
final class Sample {
    private static final int MAX_MESSAGES = 25_000;
    private static final int MAX_LENGTH = 8 << 20;
    private static final JsonFactory JSON = new JsonFactory();

    private final StringBuilder lines = new StringBuilder();
    private final Map<String, String> beyondFloats = new HashMap<>();
    private int seen;

    private Sample() {}

    static Sample of(Path file) throws IOException {
        var sample = new Sample();
        FileLoad.preview(file, sample::add);
        if (sample.lines.isEmpty())
            throw new RefusedException("cannot infer a table from " + file + ": it does not begin with JSON objects");
        return sample;
    }

    String lines() {
        return lines.toString();
    }

    /** By top-level field, a number in it that a Float64 would change. */
    Map<String, String> beyondFloats() {
        return beyondFloats;
    }

    private boolean add(Message message) {
        if (message.length() <= Message.MAX_BYTES && scan(message))
            lines.append(message.text()).append('\n');
        return ++seen < MAX_MESSAGES && lines.length() < MAX_LENGTH;
    }

    private boolean scan(Message message) {
        try (JsonParser parser = JSON.createParser(message.array(), message.start(), message.length())) {
            String field = "";
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int depth = parser.getParsingContext().getNestingDepth();
                if (depth == (token.isStructStart() ? 1 : 0) && token != JsonToken.START_OBJECT && !token.isStructEnd())
                    return false;
                if (token == JsonToken.FIELD_NAME && depth == 1) field = parser.currentName();
                if (token.isNumeric() && !fitsFloat(parser.getDecimalValue()))
                    beyondFloats.putIfAbsent(field, parser.getText());
            }
            return true;
        } catch (IOException | NumberFormatException e) {
            return false; // The load makes a dead letter of it.
        }
    }

    private static boolean fitsFloat(BigDecimal number) {
        double nearest = number.doubleValue();
        if (Double.isInfinite(nearest)) return false;
        BigDecimal printed = new BigDecimal(nearest).round(new MathContext(number.precision()));
        return printed.compareTo(number) == 0 || BigDecimal.valueOf(nearest).compareTo(number) == 0;
    }
}
