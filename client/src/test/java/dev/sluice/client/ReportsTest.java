package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.IntColumn;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What a statement tells besides its rows, and what the server is told besides the statement. */
class ReportsTest extends ServerFixture {
    record Named(int code, String name) {}

    @Test
    void aSummaryCountsWhatWasReadAndWritten() {
        String table = table("v UInt32");
        Summary insert = db.query("INSERT INTO " + table + " SELECT number FROM numbers(1000)")
                .execute();
        assertThat(List.of(insert.readRows(), insert.readBytes(), insert.writtenRows(), insert.writtenBytes()))
                .containsExactly(1000L, 8000L, 1000L, 4000L);
        assertThat(insert.totalRowsToRead()).isEqualTo(1000);
        assertThat(insert.rowsBeforeLimit()).isEmpty();
        assertThat(insert.elapsed()).isPositive();

        Summary select = db.query("SELECT v FROM " + table + " GROUP BY v ORDER BY v LIMIT 2")
                .execute();
        assertThat(select.rowsBeforeLimit()).hasValue(1000);
        assertThat(select.writtenRows()).isZero();
    }

    @Test
    void totalsAndExtremesComeAfterTheRows() {
        try (Result result = db.query("SELECT count() AS n FROM numbers(5) GROUP BY number % 2 WITH TOTALS ORDER BY n")
                .setting("extremes", 1)
                .blocks()) {
            assertThatIllegalStateException().isThrownBy(result::totals);
            assertThat(values(result.next())).containsExactly(2L, 3L);
            assertThat(result.next()).isNull();
            assertThat(values(result.totals().orElseThrow())).containsExactly(5L);
            assertThat(values(result.extremes().orElseThrow())).containsExactly(2L, 3L);
        }
        try (Result result = db.query("SELECT 1 WHERE 0").blocks()) {
            assertThat(result.totals()).isEmpty();
            assertThat(result.extremes()).isEmpty();
        }
    }

    private static List<Long> values(Block block) {
        List<Long> values = new ArrayList<>();
        for (int row = 0; row < block.rows(); row++) values.add(((IntColumn) block.column("n")).getLong(row));
        return values;
    }

    @Test
    void listenersHearProgressLogsAndProfileEvents() {
        List<Summary> progress = new ArrayList<>();
        List<ServerLog> logs = new ArrayList<>();
        List<ProfileEvent> events = new ArrayList<>();
        Instant before = Instant.now().minusSeconds(1);
        Summary summary = db.query("SELECT sleepEachRow(0.01) FROM numbers(10)")
                .id("heard")
                .setting("max_block_size", 1)
                .setting("interactive_delay", 1000)
                .onProgress(progress::add)
                .onLog(ServerLog.Level.DEBUG, logs::add)
                .onProfileEvent(events::add)
                .execute();
        assertThat(progress).hasSizeGreaterThan(1).endsWith(summary);
        assertThat(progress.stream().map(Summary::readRows)).isSorted().endsWith(10L);
        assertThat(logs).anySatisfy(log -> {
            assertThat(log.text()).contains("sleepEachRow");
            assertThat(log.level()).isEqualTo(ServerLog.Level.DEBUG);
            assertThat(log.queryId()).isEqualTo("heard");
            assertThat(log.time()).isBetween(before, Instant.now());
        });
        assertThat(events.stream()
                        .filter(event -> event.name().equals("SelectedRows") && event.threadId() == 0)
                        .mapToLong(ProfileEvent::value)
                        .sum())
                .isEqualTo(10);
        assertThat(events).anyMatch(event -> event.gauge() && event.name().startsWith("Memory"));
    }

    @Test
    void aListenerThatThrowsFailsItsStatementAlone() {
        var mistake = new UnsupportedOperationException();
        assertThatThrownBy(db.query("SELECT count() FROM system.numbers")
                        .id("deaf")
                        .onProgress(unused -> {
                            throw mistake;
                        })::execute)
                .isSameAs(mistake);
        assertThat(db.stats().inUse()).isZero();
        awaitEnd("deaf");
    }

    @Test
    void errorsHaveTheNamesThatTheServerGivesThem() {
        assertThat(db.query("SELECT number AS code, errorCodeToName(code) AS name FROM numbers(5000) WHERE name != ''")
                        .list(Named.class))
                .hasSizeGreaterThan(500)
                .allMatch(named -> ErrorNames.of(named.code()).equals(named.name()));
        assertThat(new ServerException(99_999, "new", "id").name()).isEqualTo("UNNAMED");
    }

    /** The server passes its trace context on to the HTTP servers that it reads from. */
    @Test
    void theCurrentSpanReachesTheServer() throws IOException {
        var seen = new AtomicReference<Headers>();
        var http = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        http.createContext("/", request -> {
            seen.set(request.getRequestHeaders());
            request.sendResponseHeaders(200, 0);
            request.getResponseBody().write("7\n".getBytes(UTF_8));
            request.close();
        });
        http.start();
        String traceId = "0123456789abcdeffedcba9876543211";
        var span = SpanContext.create(
                traceId,
                "89abcdef01234567",
                TraceFlags.getSampled(),
                TraceState.builder().put("shop", "bets").build());
        try (Scope unused = Span.wrap(span).makeCurrent()) {
            String url = "http://127.0.0.1:" + http.getAddress().getPort();
            assertThat(db.query("SELECT v FROM url('" + url + "/', CSV, 'v UInt8')")
                            .setting("engine_url_skip_empty_files", 0)
                            .one(Integer.class))
                    .isEqualTo(7);
        } finally {
            http.stop(0);
        }
        assertThat(seen.get().getFirst("traceparent")).matches("00-" + traceId + "-\\p{XDigit}{16}-01");
        assertThat(seen.get().getFirst("tracestate")).isEqualTo("shop=bets");
    }

    @Test
    void worksWithoutOpenTelemetry() throws Exception {
        URL classes = ClickHouse.class.getProtectionDomain().getCodeSource().getLocation();
        try (var alone = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
            var current = alone.loadClass(TraceContext.class.getName()).getDeclaredMethod("current");
            current.setAccessible(true);
            assertThat(current.invoke(null)).isNull();
        }
    }
}
