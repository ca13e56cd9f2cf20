package dev.sluice.pipeline.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.MalformedJsonException;
import java.util.Map;

/** JSONEachRow, whose rows are objects, and JSONCompactEachRow. The server gets both as the latter, which it reads faster. */
final class JsonSyntax extends Syntax {
    private final boolean objects;
    private final JsonScanner strings = new JsonScanner();
    /** Whether the message is one array of objects. */
    private boolean enclosed;

    JsonSyntax(boolean objects) {
        super('"');
        this.objects = objects;
    }

    @Override
    Wire wire() {
        return new Wire(
                "JSONCompactEachRow",
                "[",
                ',',
                "]\n",
                "null",
                Map.of("input_format_json_compact_allow_variable_number_of_columns", 0));
    }

    @Override
    void begin(byte[] bytes, int from, int to) {
        super.begin(bytes, from, to);
        enclosed = objects && in.skip('[');
    }

    @Override
    boolean next(Fields row) {
        if (enclosed ? in.skip(']') : in.peek() == Literals.END || in.peek() == ';') {
            enclosed = false;
            in.skip(';');
            in.expectEnd();
            return false;
        }
        char close = objects ? '}' : ']';
        in.expect(objects ? '{' : '[');
        if (!in.skip(close)) {
            do {
                if (objects) {
                    if (in.peek() != '"') throw in.expected("a name in quotes");
                    addValue(row);
                    in.expect(':');
                }
                addValue(row);
            } while (in.skip(','));
            in.expect(close);
        }
        in.skip(',');
        return true;
    }

    private void addValue(Fields row) {
        int from = in.skipValue();
        row.add(from, in.at);
    }

    @Override
    boolean isNull(int from, int to) {
        return in.bytes[from] == 'n' && in.isWord(from, to, "null");
    }

    @Override
    String text(int from, int to) {
        strings.reset(in.bytes, from, to - from);
        try {
            return strings.value().toString();
        } catch (MalformedJsonException e) {
            throw new BadMessageException(
                    "in the name " + Excerpt.of(in.bytes, from, to) + ": " + requireNonNull(e.getMessage()));
        }
    }
}
