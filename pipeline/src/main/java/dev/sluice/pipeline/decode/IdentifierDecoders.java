package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Ipv4Column;
import dev.sluice.client.column.UuidColumn;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.Words;
import java.util.UUID;

/** Quick ways for the usual UUIDs and addresses, with no String made. The column parses, or refuses, all the rest. */
final class IdentifierDecoders {
    private IdentifierDecoders() {}

    static final class Uuid extends ScalarDecoder {
        private final UuidColumn column;

        Uuid(UuidColumn column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            if (value.length() != 36 || !appendDashed(value.bytes(), value.start())) column.append(value.toString());
        }

        private boolean appendDashed(byte[] text, int at) {
            long first = Words.valueOfHex(Words.load(text, at));
            long second = Words.valueOfHex(fourAndFour(text, at + 9));
            long third = Words.valueOfHex(fourAndFour(text, at + 19));
            long fourth = Words.valueOfHex(Words.load(text, at + 28));
            boolean dashed =
                    text[at + 8] == '-' && text[at + 13] == '-' && text[at + 18] == '-' && text[at + 23] == '-';
            if (!dashed || (first | second | third | fourth) < 0) return false;
            column.append(new UUID(first << 32 | second, third << 32 | fourth));
            return true;
        }

        /** The four bytes on each side of a dash. */
        private static long fourAndFour(byte[] text, int at) {
            return (Words.load(text, at) & 0xffffffffL) | Words.load(text, at + 5) << 32;
        }
    }

    static final class Ipv4 extends ScalarDecoder {
        private final Ipv4Column column;

        Ipv4(Ipv4Column column) {
            this.column = column;
        }

        @Override
        void append(Scalar value) {
            long address = dotted(value.bytes(), value.start(), value.end());
            if (address >= 0) column.appendLong(address);
            else column.append(value.toString());
        }

        private static long dotted(byte[] text, int start, int end) {
            long address = 0;
            int at = start;
            for (int part = 0; part < 4; part++) {
                long word = Words.load(text, at);
                int digits = Words.leadingDigits(word);
                long number = Words.valueOfDigits(word, digits);
                at += digits;
                boolean closed = part == 3 ? at == end : at < end && text[at++] == '.';
                if (!closed || digits == 0 || digits > 3 || number > 255) return -1;
                address = address << 8 | number;
            }
            return address;
        }
    }
}
