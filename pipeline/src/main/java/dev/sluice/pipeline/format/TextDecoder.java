package dev.sluice.pipeline.format;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.FixedStringColumn;
import dev.sluice.client.column.StringColumn;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.format.Format.Family;
import dev.sluice.pipeline.format.Format.Header;
import dev.sluice.pipeline.json.Utf8;
import dev.sluice.pipeline.source.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Splits text messages into rows, and finds each field's column: by its place, by the message's header or by its name. */
final class TextDecoder implements Decoding.Decoder {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    /**
     * Where the columns are in a row.
     *
     * @param fieldOf the first field of each column, or {@link Targets#NONE}
     * @param unknown the names that have no column
     */
    @SuppressWarnings("ArrayRecordComponent") // Layouts are never compared.
    private record Layout(int[] fieldOf, int fields, List<String> unknown) {}

    private final Format format;
    private final Parsing parsing;
    private final Targets targets;
    private final Syntax syntax;
    private final LineWriter writer;
    private final JsonMembers members;
    private final Fields fields = new Fields();
    private final Layout listed;
    private final boolean detectsHeader;
    private final boolean dropsByteOrderMark;

    /** The header that was read last, since the next message most likely has the same. */
    private byte[] headerText = {};

    private Layout headerLayout;

    TextDecoder(Format format, Parsing parsing, Targets targets) {
        if (parsing.exact()) Types.requireDeclared(targets, format.toString());
        this.format = format;
        this.parsing = parsing;
        this.targets = targets;
        syntax = Syntax.of(format.family, parsing);
        writer = new LineWriter(syntax, parsing, targets);
        members = new JsonMembers(parsing, targets);
        listed = layout(targets.names());
        headerLayout = listed;
        detectsHeader = format.header == Header.NONE && parsing.detectsHeader(format.family);
        // In a direct insert, a string at the very start keeps the mark.
        Column first = Types.bare(targets.column(0));
        dropsByteOrderMark = parsing.exact()
                || !(syntax.isDelimited() && format.isPositional())
                || !(first instanceof StringColumn || first instanceof FixedStringColumn);
    }

    @Override
    public void decode(Message message) {
        begin(message);
        if (format.family == Family.JSON_OBJECTS) {
            while (nextRow(false)) writer.append(fields, members.match(syntax, fields), message);
            return;
        }
        Layout layout = format.header == Header.NONE ? listed : readHeader();
        for (boolean first = true; nextRow(layout.fields > 1); first = false) {
            if (first && detectsHeader && looksLikeHeader()) {
                layout = detectedHeader();
                continue;
            }
            checkCount(layout.fields);
            for (int i = 0; i < layout.unknown.size(); i++) targets.skip(layout.unknown.get(i));
            if (parsing.exact() && format.family == Family.CSV) checkHasAValue();
            writer.append(fields, layout.fieldOf, message);
        }
    }

    private void begin(Message message) {
        byte[] bytes = message.array();
        int from = message.start();
        int to = from + message.length();
        if (dropsByteOrderMark && startsWith(bytes, from, to, BYTE_ORDER_MARK)) from += BYTE_ORDER_MARK.length;
        targets.beginMessage();
        if (parsing.exact()) checkIsText(bytes, from, to);
        syntax.begin(bytes, from, to);
    }

    /** A message must end in the table or in the dead letters, so one that holds nothing cannot just be passed over. */
    private void checkIsText(byte[] bytes, int from, int to) {
        int mark = to - from < 2 ? 0 : (bytes[from] & 0xff) << 8 | (bytes[from + 1] & 0xff);
        if (mark == 0xfffe || mark == 0xfeff) throw new BadMessageException("the message is in UTF-16, not UTF-8");
        if (!Utf8.isValid(bytes, from, to)) throw new BadMessageException("the message is not in UTF-8");
        syntax.in.reset(bytes, from, to);
        boolean blankIsARow = syntax.isDelimited() && format.isPositional() && listed.fields == 1;
        boolean empty =
                from == to || (!blankIsARow && syntax.in.peek() == Literals.END && !hasSeparator(bytes, from, to));
        if (empty) throw new BadMessageException("the message is empty");
    }

    private boolean hasSeparator(byte[] bytes, int from, int to) {
        char separator = syntax.wire().separator();
        return syntax.isDelimited() && IntStream.range(from, to).anyMatch(at -> bytes[at] == separator);
    }

    private static boolean startsWith(byte[] bytes, int from, int to, byte[] start) {
        return to - from >= start.length && Arrays.equals(bytes, from, from + start.length, start, 0, start.length);
    }

    private boolean nextRow(boolean blankIsNoRow) {
        do {
            fields.clear();
            if (!syntax.next(fields)) return false;
        } while (blankIsNoRow && parsing.exact() && fields.count() == 1 && fields.isEmpty(0));
        return true;
    }

    /** A spreadsheet writes its empty rows like this, and they would be stored as rows of defaults. */
    private void checkHasAValue() {
        for (int field = 0; field < fields.count(); field++) {
            if (!fields.isEmpty(field)) return;
        }
        throw new BadMessageException(
                "a row has only empty fields; if it is meant, write NULL as \\N, and empty text in quotes");
    }

    private void checkCount(int expected) {
        int count = fields.count();
        // The server lets a line of CSV end in a delimiter.
        if (count == expected || (format.family == Family.CSV && count == expected + 1 && fields.isEmpty(expected)))
            return;
        String row = count == 0 ? "" : ": " + Excerpt.of(syntax.in.bytes, fields.from(0), fields.to(count - 1));
        throw new BadMessageException(
                "expected " + expected + " fields of " + format + " in a row, but found " + count + row);
    }

    private Layout readHeader() {
        Literals in = syntax.in;
        int from = in.at;
        if (headerText.length > 0 && startsWith(in.bytes, from, in.end, headerText)) {
            in.at += headerText.length;
            return headerLayout;
        }
        if (!nextRow(true)) return listed;
        List<String> names = texts();
        Layout layout = layout(withWholeTuples(names));
        if (format.header == Header.NAMES_AND_TYPES) {
            if (!nextRow(true)) throw new BadMessageException("the header lacks its row of types");
            checkCount(names.size());
            String mismatch = typeMismatch(names);
            if (!mismatch.isEmpty()) throw new BadMessageException(mismatch);
        }
        // Only what comes after a header shows that it was whole.
        if (in.at < in.end) {
            headerText = Arrays.copyOfRange(in.bytes, from, in.at);
            headerLayout = layout;
        }
        return layout;
    }

    /** In CSV, the server names each field of a Tuple, as in {@code point.x,point.y}. */
    private List<String> withWholeTuples(List<String> header) {
        List<String> names = new ArrayList<>(header);
        for (int target = 0; target < targets.count(); target++) {
            List<String> parts = writer.fieldNames(target);
            int at = Collections.indexOfSubList(names, parts);
            if (at < 0) continue;
            names.subList(at + 1, at + parts.size()).clear();
            names.set(at, targets.names().get(target));
        }
        return names;
    }

    /** How the current row differs from the types of these columns; empty if it does not. */
    private String typeMismatch(List<String> names) {
        List<String> types = texts();
        for (int i = 0; i < names.size(); i++) {
            int target = targets.find(names.get(i));
            if (target == Targets.NONE) continue;
            String type = targets.asWritten(target).type();
            if (!type.replace(" ", "").equals(types.get(i).replace(" ", ""))) {
                return "the header gives %s the type %s, but the column is a %s"
                        .formatted(targets.names().get(target), Excerpt.of(types.get(i)), type);
            }
        }
        return "";
    }

    /** As on the server: the row holds only names of columns, or else all of them. */
    private boolean looksLikeHeader() {
        if (fields.count() <= targets.count() && !targets.names().contains(syntax.text(fields.from(0), fields.to(0))))
            return false;
        List<String> names = texts();
        return targets.names().containsAll(names) || names.containsAll(targets.names());
    }

    private Layout detectedHeader() {
        List<String> names = texts();
        int afterNames = syntax.in.at;
        boolean typed = nextRow(false)
                && fields.count() == names.size()
                && typeMismatch(names).isEmpty();
        if (!typed) syntax.in.at = afterNames;
        return layout(names);
    }

    private List<String> texts() {
        return IntStream.range(0, fields.count())
                .mapToObj(i -> syntax.text(fields.from(i), fields.to(i)))
                .toList();
    }

    private Layout layout(List<String> names) {
        int[] matched = targets.match(names);
        int[] fieldOf = new int[targets.count()];
        Arrays.fill(fieldOf, Targets.NONE);
        List<String> unknown = new ArrayList<>();
        int field = 0;
        for (int i = 0; i < matched.length; i++) {
            if (matched[i] == Targets.NONE) unknown.add(names.get(i));
            else fieldOf[matched[i]] = field;
            field += matched[i] == Targets.NONE
                    ? 1
                    : writer.fieldNames(matched[i]).size();
        }
        return new Layout(fieldOf, field, unknown);
    }

    @Override
    public Map<String, Long> takeUnknownFields() {
        return targets.takeUnknown();
    }
}
