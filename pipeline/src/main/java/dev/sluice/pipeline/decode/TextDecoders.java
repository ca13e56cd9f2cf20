package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FixedStringColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.TextIndex;

/** The decoders of columns that take a value's text. */
final class TextDecoders {
    private TextDecoders() {}

    static final class Text extends ScalarDecoder {
        private final StringColumn column;

        Text(StringColumn column) {
            this.column = column;
        }

        @Override
        boolean takesBytes() {
            return true;
        }

        @Override
        void append(Scalar value) {
            column.appendBytes(value.bytes(), value.start(), value.length());
        }
    }

    static final class FixedText extends ScalarDecoder {
        private final FixedStringColumn column;

        FixedText(FixedStringColumn column) {
            this.column = column;
        }

        @Override
        boolean takesBytes() {
            return true;
        }

        @Override
        void append(Scalar value) {
            column.appendBytes(value.bytes(), value.start(), value.length());
        }
    }

    /** A value that its column parses. */
    static final class Parsed extends ScalarDecoder {
        private final Column column;

        Parsed(Column column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            column.append(value.toString());
        }
    }

    /** An enum's label, or else its code. */
    static final class Label extends ScalarDecoder {
        private final EnumColumn column;
        private final TextIndex seen = new TextIndex();

        Label(EnumColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            // The label "1" and the code 1 can be different values, so only strings are remembered.
            boolean string = !value.is(Scalar.Kind.NUMBER);
            int known = string ? seen.get(value) : TextIndex.ABSENT;
            int code = known != TextIndex.ABSENT ? (short) known : code(value.toString(), string);
            column.appendLong(code);
            if (string && known == TextIndex.ABSENT) seen.put(value, code & 0xffff);
        }

        private int code(String text, boolean string) {
            Integer code = string ? column.codes().get(text) : null;
            if (code != null) return code;
            if (text.matches("-?\\d{1,5}") && column.holds(Integer.parseInt(text))) return Integer.parseInt(text);
            throw new IllegalArgumentException("not a value of " + column.type());
        }
    }

    /** Decodes each different text once, into the column's dictionary. */
    static final class Dictionary extends ScalarDecoder {
        private final LowCardinalityColumn column;
        private final ScalarDecoder entries;
        private final TextIndex seen = new TextIndex();
        /** Whether the entries are the texts themselves. */
        private final boolean text;

        private int generation;

        Dictionary(LowCardinalityColumn column, ScalarDecoder entries) {
            this.column = column;
            this.entries = entries;
            text = entries.takesBytes();
        }

        @Override
        boolean takesBytes() {
            return text;
        }

        @Override
        void append(Scalar value) {
            if (!text && (value.is(Scalar.Kind.TIME) || value.isBinaryFloat())) {
                // Such a value is more than its text, so it cannot be looked up by that.
                entries.append(value);
                column.appendIndex(column.dictionary().size() - 1);
                return;
            }
            int index = generation == column.generation() ? seen.get(value) : TextIndex.ABSENT;
            column.appendIndex(index != TextIndex.ABSENT ? index : addEntry(value));
        }

        private int addEntry(Scalar value) {
            if (generation != column.generation()) seen.clear();
            generation = column.generation();
            int index = column.dictionary().size();
            entries.append(value);
            seen.put(value, index);
            return index;
        }
    }
}
