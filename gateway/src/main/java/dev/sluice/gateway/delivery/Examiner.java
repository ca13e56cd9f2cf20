package dev.sluice.gateway.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.ClientBuilder;
import dev.sluice.client.Insert;
import dev.sluice.client.ServerException;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.gateway.dialect.Settings;
import dev.sluice.gateway.dialect.Shape;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.KnownLayouts;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Grants;
import dev.sluice.tables.Table;
import dev.sluice.tables.UnknownTableException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks ClickHouse whether it would take an insert of some shape. */
final class Examiner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inserts.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    /** The server logs each denial as an error, so it is not asked again at once. */
    private static final Duration DENIAL_KEPT = Duration.ofMinutes(1);

    private static final Set<Integer> BAD_LOGIN = Set.of(192, 193, 194, 195, 516);
    private static final Set<Integer> DENIED = Set.of(164, 497);
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(60, 81);
    /** An unknown, repeated or computed column, or a setting's value. */
    private static final Set<Integer> BAD_STATEMENT = Set.of(6, 15, 16, 27, 36, 44, 47, 467);
    /** The engine takes no insert, or the user may not change a setting that the pipeline pins. */
    private static final Set<Integer> SERVERS_BUSINESS = Set.of(48, 452);

    private static final int NO_DEFINITION = 390;

    private record Setting(String name, String value) {}

    private final Supplier<ClientBuilder> server;
    private final Senders senders;
    private final KnownLayouts layouts;
    private final ClickHouse own;
    private final Catalog catalog = new Catalog();
    private final Map<String, Long> deniedAt = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    private volatile boolean serverUp = true;

    Examiner(Supplier<ClientBuilder> server, Senders senders, KnownLayouts layouts, int connections) {
        this.layouts = layouts;
        this.server = () -> server.get()
                .connectTimeout(PATIENCE)
                .socketTimeout(PATIENCE)
                .retries(0)
                .poolMin(0);
        this.senders = senders;
        own = this.server.get().poolSize(connections).build();
    }

    /**
     * @param earlier serves again if ClickHouse cannot say
     * @throws Refusal if ClickHouse would refuse it, or cannot say and the sender is unknown
     */
    Admission examine(Shape shape, @Nullable Admission earlier) throws IOException {
        Login login = shape.login();
        // A connection from a pool would outlive its password.
        try (ClickHouse db =
                server.get().anotherUser(login.user(), login.password()).build()) {
            Sender sender = logIn(db, login);
            serverUp = true;
            return admit(db, route(shape, sender), sender, shape);
        } catch (ClickHouseException e) {
            serverUp = e instanceof ServerException;
            if (e instanceof ServerException error) refuseIfFinal(error, login);
            Sender sender = senders.find(login)
                    .orElseThrow(() -> Refusal.unavailable("ClickHouse cannot check these credentials now"));
            return earlier != null ? earlier : admitUnseen(shape, sender);
        }
    }

    private Admission admitUnseen(Shape shape, Sender sender) throws IOException {
        Route asked = route(shape, sender);
        Optional<Layout> last = layouts.find(asked.table()).map(Layout::parse);
        if (last.isEmpty() && shape.leansOnTheTable())
            throw Refusal.unavailable("ClickHouse cannot say now what columns " + asked.table() + " has");
        Route route = last.map(layout -> asked.boundTo(layout, "")).orElse(asked);
        return supported(route, () -> Admission.unseen(route, sender));
    }

    boolean isServerUp() {
        return serverUp;
    }

    private void refuseIfFinal(ServerException error, Login login) throws IOException {
        int code = error.code();
        if (BAD_LOGIN.contains(code)) senders.revoke(login);
        if (BAD_LOGIN.contains(code) || DENIED.contains(code)) throw new Refusal(403, error);
        if (NO_SUCH_TABLE.contains(code)) throw new Refusal(404, error);
        if (BAD_STATEMENT.contains(code)) throw new Refusal(400, error);
    }

    private Sender logIn(ClickHouse db, Login login) throws IOException {
        // No setting goes with these, since a read-only user may change none.
        String database = db.query("SELECT currentDatabase()").one(String.class);
        Map<String, String> profile =
                db.query("SELECT name, value FROM system.settings WHERE changed").list(Setting.class).stream()
                        .filter(setting -> Settings.isKept(setting.name))
                        .collect(toMap(Setting::name, Setting::value));
        var sender = new Sender(login.password(), database, profile, mayEvaluate(db, login.user()), false);
        senders.remember(login.user(), sender);
        return sender;
    }

    private boolean mayEvaluate(ClickHouse db, String user) {
        Long denied = deniedAt.get(user);
        if (denied != null && System.nanoTime() - denied < DENIAL_KEPT.toNanos()) return false;
        boolean allowed = Grants.ifAllowed(() ->
                        db.query("SELECT 1 FROM format('CSV', 'a UInt8', '1')").execute())
                .isPresent();
        if (!allowed) deniedAt.put(user, System.nanoTime());
        return allowed;
    }

    private static Route route(Shape shape, Sender sender) {
        Map<String, String> settings = new HashMap<>(sender.settings());
        settings.putAll(shape.settings());
        TableName table = shape.table();
        return new Route(
                shape.login().user(),
                table.database().isEmpty() ? new TableName(sender.database(), table.table()) : table,
                shape.columns(),
                Format.find(shape.format()).map(Format::toString).orElse(shape.format()),
                settings,
                Map.of(),
                "",
                Assumed.NOTHING);
    }

    private Admission admit(ClickHouse db, Route route, Sender sender, Shape shape) throws IOException {
        try {
            insertNothing(db, route, shape.columns());
        } catch (ServerException e) {
            if (!SERVERS_BUSINESS.contains(e.code())) throw e;
            return Admission.notQueueable(route, requireNonNull(e.getMessage()));
        }
        // A batch in which some rows take a default names all columns.
        if (!shape.columns().isEmpty()
                && Grants.ifAllowed(() -> insertNothing(db, route, List.of())).isEmpty())
            return Admission.notQueueable(route, route.user() + " may write only some columns of " + route.table());
        Optional<String> before = definition(route.table());
        Table table;
        try {
            table = catalog.describe(own, route.table());
        } catch (UnknownTableException | ServerException e) {
            return Admission.notQueueable(route, "Sluice's own account cannot see its table: " + e.getMessage());
        }
        report(table);
        layouts.remember(route.table(), Layout.of(table).text());
        String definition = before.equals(definition(route.table())) ? before.orElse("") : "";
        return supported(route, () -> Admission.of(route, sender, table, definition, own));
    }

    /** Text that changes with the table's columns and its UUID, and is cheap to get. Empty if ClickHouse cannot say. */
    Optional<String> definition(TableName table) {
        try {
            String definition = own.query("SHOW CREATE TABLE " + table.sql())
                    .setting("show_table_uuid_in_table_create_query_if_not_nil", 1)
                    .setting("log_queries", 0)
                    .one(String.class);
            serverUp = true;
            return Optional.of(definition);
        } catch (ClickHouseException e) {
            serverUp = e instanceof ServerException;
            boolean gone = e instanceof ServerException error
                    && (NO_SUCH_TABLE.contains(error.code()) || error.code() == NO_DEFINITION);
            return gone ? Optional.of("no table") : Optional.empty();
        }
    }

    /** The server checks the table, the columns, the settings and the rights before it asks for rows. */
    private static Route insertNothing(ClickHouse db, Route route, List<String> columns) {
        String list =
                columns.isEmpty() ? "" : columns.stream().map(Sql::identifier).collect(joining(", ", " (", ")"));
        try (Insert insert = db.query("INSERT INTO TABLE " + route.table().sql() + list + " VALUES")
                .settings(route.settings())
                .setting("async_insert", 0)
                .setting("log_queries", 0)
                .openInsert()) {
            insert.finish();
            return route;
        }
    }

    private Admission supported(Route route, Supplier<Admission> admission) {
        try {
            route.decoding(own);
            return admission.get();
        } catch (RefusedException | IllegalArgumentException e) {
            return Admission.notQueueable(route, requireNonNull(e.getMessage()));
        }
    }

    private void report(Table table) {
        for (var finding : Doctor.examine(table)) {
            String advice = finding.fix().isEmpty() ? "" : "; mend it with: sluice doctor --fix " + table.name();
            String line = finding.subject() + ": " + finding.problem() + advice;
            if (reported.add(line)) LOG.warn("{}", line);
        }
    }

    @Override
    public void close() {
        own.close();
    }
}
