package dev.sluice.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

/** Makes each line of standard error a JSON object. Levels are set as for text. It is public for SLF4J's sake. */
public final class JsonLogs extends SimpleServiceProvider {
    private static final PrintStream STDERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private final ILoggerFactory loggers = new SimpleLoggerFactory() {
        @Override
        protected Logger createLogger(String name) {
            return new JsonLogger(name);
        }
    };

    static void install() {
        System.setProperty("slf4j.provider", JsonLogs.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.setErr(new PrintStream(new PrintedLines(), true, UTF_8));
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return loggers;
    }

    private static void emit(Level level, String logger, @Nullable String message, @Nullable Throwable failure) {
        var line = new JsonObject()
                .put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
                .put("level", level.name())
                .put("logger", logger)
                .put("message", message);
        if (failure != null) {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            line.put("exception", trace.toString());
        }
        STDERR.println(line.encode());
    }

    private static final class JsonLogger extends SimpleLogger {
        private static final long serialVersionUID = 1;

        JsonLogger(String name) {
            super(name);
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable failure) {
            emit(level, name, MessageFormatter.basicArrayFormat(pattern, arguments), failure);
        }
    }

    /** What is printed and not logged: the changes of {@code --fix}, and the failure that ends the process. */
    private static final class PrintedLines extends OutputStream {
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();

        @Override
        public void write(int next) {
            if (next != '\n') {
                line.write(next);
                return;
            }
            String text = line.toString(UTF_8).stripTrailing();
            line.reset();
            emit(text.startsWith(Failures.PREFIX) ? Level.ERROR : Level.WARN, "stderr", text, null);
        }
    }
}
