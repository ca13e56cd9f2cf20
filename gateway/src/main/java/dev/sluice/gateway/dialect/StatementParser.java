package dev.sluice.gateway.dialect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.SqlToken.Kind;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the insert that some bytes begin with, and where its data starts. It reads no token of the data. */
final class StatementParser {
    /** ClickHouse's own default for {@code max_query_size}. */
    private static final int MAX_BYTES = 256 << 10;

    private static final SqlToken END = new SqlToken(Kind.SYMBOL, "\0", 0, 0);
    private static final Pattern PLAIN_WORD = Pattern.compile("\\w+");
    /** The server knows more escapes than the tokenizer does. */
    private static final Pattern KNOWN_ESCAPE = Pattern.compile("\\\\[\\\\`'\"tn]");

    /** The text is another statement, or in a form that only the server can judge. */
    private static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1;

        Mismatch() {
            super(null, null, false, false);
        }
    }

    /** One character for each byte, so that an index here is one in the bytes. */
    private final String text;

    private final Iterator<SqlToken> tokens;
    private final Map<String, String> parameters;
    private SqlToken token = END;

    private StatementParser(byte[] bytes, Map<String, String> parameters) {
        text = new String(bytes, 0, Math.min(bytes.length, MAX_BYTES), ISO_8859_1);
        tokens = SqlToken.iterate(text);
        this.parameters = parameters;
        advance();
    }

    /** Empty unless it is an insert into a named table whose data follows it. */
    static Optional<InsertStatement> parse(byte[] bytes, Map<String, String> parameters) {
        try {
            return Optional.of(new StatementParser(bytes, parameters).insert()).filter(s -> s.dataStart() < MAX_BYTES);
        } catch (Mismatch e) {
            return Optional.empty();
        }
    }

    /** Whether more text could make this an insert with data. */
    static boolean mayBecomeInsert(byte[] bytes) {
        List<SqlToken> tokens = SqlToken.scan(new String(bytes, ISO_8859_1));
        return tokens.isEmpty()
                || (tokens.getFirst().isKeyword("INSERT")
                        && tokens.stream().noneMatch(word -> word.isKeyword("SELECT") || word.isKeyword("FUNCTION")));
    }

    private InsertStatement insert() throws Mismatch {
        require(skip("INSERT") && skip("INTO"));
        skip("TABLE");
        require(!token.isKeyword("FUNCTION"));
        String first = name();
        TableName table = skip('.') ? new TableName(first, name()) : new TableName("", first);
        List<String> columns = skip('(') ? columns() : List.of();
        Map<String, String> settings = skip("SETTINGS") ? settings() : Map.of();
        if (token.isKeyword("VALUES")) return new InsertStatement(table, columns, settings, "Values", token.end());
        require(skip("FORMAT") && token.kind() == Kind.WORD);
        return new InsertStatement(table, columns, settings, written(), afterLineEnd(token.end()));
    }

    private List<String> columns() throws Mismatch {
        List<String> columns = new ArrayList<>();
        do {
            var column = new StringBuilder(name());
            while (skip('.')) column.append('.').append(name());
            columns.add(column.toString());
        } while (skip(','));
        require(skip(')'));
        return columns;
    }

    private Map<String, String> settings() throws Mismatch {
        Map<String, String> settings = new HashMap<>();
        do {
            String name = name();
            require(skip('=') && (token.kind() == Kind.WORD || token.kind() == Kind.STRING));
            settings.put(name, written());
            advance();
        } while (skip(','));
        return settings;
    }

    private String name() throws Mismatch {
        if (!skip('{')) {
            require(token.isName() && !token.text().isEmpty());
            String name = written();
            advance();
            return name;
        }
        String value = parameters.getOrDefault(token.text(), "");
        require(token.kind() == Kind.WORD && !value.isEmpty());
        advance();
        require(skip(':') && token.text().equals("Identifier") && skip("Identifier") && skip('}'));
        return value;
    }

    /** The token's text. */
    private String written() throws Mismatch {
        String raw = text.substring(token.start(), token.end());
        require(
                token.kind() == Kind.WORD
                        ? PLAIN_WORD.matcher(raw).matches()
                        : !KNOWN_ESCAPE.matcher(raw).replaceAll("").contains("\\"));
        return Parameters.utf8(token.text());
    }

    /** Only the rest of the format's own line goes, since the data may begin with white space. */
    private int afterLineEnd(int from) {
        int at = from;
        while (text.startsWith(" ", at) || text.startsWith("\t", at)) at++;
        for (String optional : List.of(";", "\r", "\n")) {
            if (text.startsWith(optional, at)) at++;
        }
        return at;
    }

    private boolean skip(String keyword) {
        return token.isKeyword(keyword) && advance();
    }

    private boolean skip(char symbol) {
        return token.isSymbol(symbol) && advance();
    }

    private boolean advance() {
        token = tokens.hasNext() ? tokens.next() : END;
        return true;
    }

    private static void require(boolean condition) throws Mismatch {
        if (!condition) throw new Mismatch();
    }
}
