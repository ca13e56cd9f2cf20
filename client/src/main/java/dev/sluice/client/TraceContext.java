package dev.sluice.client;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The caller's span, in W3C's terms. The server makes its own spans children of it. */
record TraceContext(long traceIdHigh, long traceIdLow, long spanId, String state, int flags) {
    private static final boolean HAS_OPEN_TELEMETRY = hasOpenTelemetry();

    /** The current span, if the application uses OpenTelemetry and has one. */
    static @Nullable TraceContext current() {
        return HAS_OPEN_TELEMETRY ? OpenTelemetry.current() : null;
    }

    private static boolean hasOpenTelemetry() {
        try {
            Class.forName("io.opentelemetry.api.trace.Span", false, TraceContext.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** A class of its own, so that it is loaded only where the optional dependency is. */
    private static final class OpenTelemetry {
        static @Nullable TraceContext current() {
            SpanContext span = Span.current().getSpanContext();
            if (!span.isValid()) return null;
            var state = new StringJoiner(",");
            span.getTraceState().forEach((key, value) -> state.add(key + "=" + value));
            return new TraceContext(
                    HexFormat.fromHexDigitsToLong(span.getTraceId(), 0, 16),
                    HexFormat.fromHexDigitsToLong(span.getTraceId(), 16, 32),
                    HexFormat.fromHexDigitsToLong(span.getSpanId()),
                    state.toString(),
                    span.getTraceFlags().asByte());
        }
    }
}
