package dev.sluice.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a POST says before its body. It is immutable, so it can serve the next request that says the same. */
public final class RequestHead {
    /** The parts of a request that matter, as they came. A header that is absent is null. */
    public record Raw(
            String queryString,
            @Nullable String authorization,
            @Nullable String user,
            @Nullable String key,
            @Nullable String database,
            @Nullable String encoding) {
        /** Whether it is worth keeping for as long as its connection. */
        public boolean isSmall() {
            return queryString.length() <= 2048;
        }

        @Override
        public String toString() {
            return "a request's head";
        }
    }

    private static final String BASIC = "Basic ";

    private final Raw raw;
    private final byte[] query;
    private final Login login;
    private final String database;
    private final String queryId;
    private final List<Compression> compressions = new ArrayList<>();
    private final Map<String, String> parameters;
    private final Map<String, String> settings;
    /** The request without its data, if the URL holds all of the statement and nothing else. */
    private final @Nullable InsertRequest inUrl;

    private final boolean mayBeInsert;

    /**
     * @param anonymous stands in for a sender that gives no credentials
     * @throws NotQueueableException if it has what only ClickHouse can judge
     */
    public RequestHead(Raw raw, Login anonymous) {
        this.raw = raw;
        var url = new Parameters(raw.queryString);
        query = url.takeBytes("query");
        login = login(raw, url).orElse(anonymous);
        queryId = url.take("query_id");
        String inParameter = url.take("database");
        database = inParameter.isEmpty() ? header(raw.database) : inParameter;
        if (raw.encoding != null && !raw.encoding.isEmpty() && !raw.encoding.equalsIgnoreCase("identity"))
            compressions.add(Compression.ofHeader(raw.encoding));
        if (Settings.isOn(url.take("decompress"))) compressions.add(Compression.FRAMES);
        parameters = url.takeAll("param_");
        settings = url.takeAll("");
        Optional<InsertStatement> statement = StatementParser.parse(query, parameters);
        inUrl = statement
                .filter(whole -> whole.dataStart() == query.length)
                .map(whole -> request(whole, query))
                .orElse(null);
        mayBeInsert = statement.isPresent() || StatementParser.mayBecomeInsert(query);
    }

    @SuppressWarnings("UnusedException") // The cause quotes a character of the credentials.
    private static Optional<Login> login(Raw raw, Parameters url) {
        List<Login> given = new ArrayList<>();
        if (raw.user != null || raw.key != null) given.add(new Login(header(raw.user), header(raw.key)));
        if (url.has("user") || url.has("password")) given.add(new Login(url.take("user"), url.take("password")));
        String authorization = raw.authorization;
        if (authorization != null) {
            if (!authorization.regionMatches(true, 0, BASIC, 0, BASIC.length()))
                throw new NotQueueableException("its credentials are not a password");
            try {
                byte[] pair = Base64.getDecoder()
                        .decode(authorization.substring(BASIC.length()).strip());
                given.add(Login.parse(new String(pair, UTF_8)));
            } catch (IllegalArgumentException e) {
                throw new NotQueueableException("its credentials are not Base64");
            }
        }
        if (given.stream().distinct().count() > 1) throw new NotQueueableException("it has two kinds of credentials");
        return given.stream().findFirst();
    }

    private static String header(@Nullable String value) {
        return Parameters.utf8(requireNonNullElse(value, ""));
    }

    public Raw raw() {
        return raw;
    }

    /** Empty if the sender gave none. */
    public String queryId() {
        return queryId;
    }

    /** Whether it may mean a temporary table, which only its own session can see. */
    public boolean hasSession() {
        return settings.containsKey("session_id");
    }

    /** False if the URL shows that this is some other statement, so that the body need not be read here. */
    public boolean mayBeInsert() {
        return mayBeInsert;
    }

    public boolean isCompressed() {
        return !compressions.isEmpty();
    }

    /**
     * The insert that this head and a body make; empty if they are another statement.
     *
     * @throws Refusal if the body cannot be decompressed
     * @throws NotQueueableException if a setting keeps it out of the queue
     */
    public Optional<InsertRequest> with(byte[] body) {
        byte[] plain = body;
        for (Compression compression : compressions) plain = compression.expand(plain);
        if (inUrl != null) return Optional.of(inUrl.withData(plain));
        byte[] text = query.length == 0 ? plain : afterQuery(plain);
        return StatementParser.parse(text, parameters).map(statement -> request(statement, text));
    }

    /** ClickHouse reads the URL's text and the body as one, with a line end between them. */
    private byte[] afterQuery(byte[] body) {
        byte[] text = Arrays.copyOf(query, query.length + 1 + body.length);
        text[query.length] = '\n';
        System.arraycopy(body, 0, text, query.length + 1, body.length);
        return body.length == 0 && query[query.length - 1] == '\n' ? query : text;
    }

    private InsertRequest request(InsertStatement statement, byte[] text) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(statement.settings());
        TableName table = statement.table().database().isEmpty()
                ? new TableName(database, statement.table().table())
                : statement.table();
        String token = all.getOrDefault(Settings.TOKEN, "");
        return new InsertRequest(
                new Shape(login, table, statement.columns(), statement.format(), Settings.kept(all)),
                token.isEmpty() ? null : token,
                Settings.isOn(all.getOrDefault(Settings.WAIT, "")),
                text,
                statement.dataStart());
    }
}
