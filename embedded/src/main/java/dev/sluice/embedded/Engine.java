package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * ClickHouse in a child process, which keeps its tables in a folder and listens on 127.0.0.1.
 *
 * <p>A folder has one engine at a time. The engine ends with this JVM, however that ends, and Ctrl-C does not reach it,
 * so shutdown hooks can still use it. All methods are thread-safe, and fail with {@link EngineException}.
 */
public final class Engine implements AutoCloseable {
    private final EngineFolder folder;
    private final EngineSettings settings;
    private final Endpoint endpoint;
    private volatile EngineProcess process;

    private Engine(EngineFolder folder, EngineSettings requested) {
        this.folder = folder;
        this.process = EngineProcess.start(folder, requested);
        this.endpoint = process.endpoint();
        this.settings = requested.withPorts(endpoint.port(), endpoint.httpPort());
    }

    /** Describes an engine on this folder, which is created if it is missing. */
    public static Builder builder(Path dir) {
        return new Builder(dir);
    }

    /** Starts an engine on free ports. */
    public static Engine start(Path dir) {
        return builder(dir).start();
    }

    /** The URL of the engine that any process runs on this folder right now. Waits for one that is starting. */
    public static Optional<String> runningUrl(Path dir) {
        var folder = new EngineFolder(dir);
        try {
            return FolderLock.awaitServing(folder, EngineProcess.START_LIMIT)
                    ? Optional.of(folder.readEndpoint().url())
                    : Optional.empty();
        } catch (IOException e) {
            throw new EngineException("Cannot tell whether an engine runs in " + folder.root() + ": " + e, e);
        } catch (InterruptedException e) {
            throw EngineException.interrupted("waiting for the engine in " + folder.root(), e);
        }
    }

    /** {@code clickhouse://default:PASSWORD@127.0.0.1:PORT/default} */
    public String url() {
        return endpoint.url();
    }

    /** The port of the native protocol. */
    public int port() {
        return endpoint.port();
    }

    public int httpPort() {
        return endpoint.httpPort();
    }

    /** The password of the user {@code default}: random, and the same at each start of a folder. */
    public String password() {
        return endpoint.password();
    }

    /** The child's process id, which changes at a restart. */
    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Blocks until the current child ends, and returns its exit status. */
    public int waitFor() {
        return process.waitFor();
    }

    /** Ends the child with SIGKILL, and waits until it is gone. */
    public void kill() {
        process.kill();
    }

    /** Starts the engine again on the same ports, stopping it first if it runs. */
    public synchronized void restart() {
        process.stop();
        process = EngineProcess.start(folder, settings);
    }

    /** Stops the engine cleanly, or by force if that takes too long. Does nothing if it has ended. */
    @Override
    public synchronized void close() {
        process.stop();
    }

    /** The options of one start. None of them is kept in the folder. */
    public static final class Builder {
        private static final int MAX_XML_LENGTH = 20_000;

        private final Path dir;
        private final Map<String, EngineSettings.User> users = new LinkedHashMap<>();
        private int port;
        private int httpPort;
        private @Nullable String timeZone;
        private String config = "";
        private String profile = "";

        private Builder(Path dir) {
            this.dir = dir;
        }

        /** The port of the native protocol. The default, 0, takes a free one. */
        public Builder port(int port) {
            this.port = checkPort(port);
            return this;
        }

        /** The HTTP port. The default, 0, takes a free one. */
        public Builder httpPort(int httpPort) {
            this.httpPort = checkPort(httpPort);
            return this;
        }

        /** The server's time zone, such as {@code Asia/Tokyo}. The default is the machine's. */
        public Builder timeZone(String timeZone) {
            if (!ZoneId.getAvailableZoneIds().contains(timeZone)) {
                throw new EngineException("Unknown time zone '" + timeZone + "': use a name such as UTC or Asia/Tokyo");
            }
            this.timeZone = timeZone;
            return this;
        }

        /** Adds a user who may do only what the grants allow, each a statement such as {@code GRANT INSERT ON db.t}. */
        public Builder user(String name, String password, String... grants) {
            return user(name, password, List.of(grants), false);
        }

        /** As {@link #user}, with {@code readonly=1} in the user's profile. */
        public Builder readOnlyUser(String name, String password, String... grants) {
            return user(name, password, List.of(grants), true);
        }

        private Builder user(String name, String password, List<String> grants, boolean readOnly) {
            if (!name.matches("[A-Za-z_][A-Za-z0-9_-]*")) {
                throw new EngineException(
                        "The user name '" + name + "' must be a letter or _, followed by letters, digits, _ or -");
            }
            if (password.isEmpty()) {
                throw new EngineException("The user '" + name + "' needs a password");
            }
            if (name.equals("default") || users.containsKey(name)) {
                throw new EngineException("There is already a user '" + name + "'");
            }
            users.put(name, new EngineSettings.User(name, password, grants, readOnly));
            return this;
        }

        /** More of ClickHouse's configuration, as the XML inside {@code <clickhouse>}: {@code <remote_servers>}, for one. */
        public Builder config(String xml) {
            config = checkLength(xml);
            return this;
        }

        /** Settings and constraints for all users, as the XML inside a profile. */
        public Builder profile(String xml) {
            profile = checkLength(xml);
            return this;
        }

        /** Returns once the engine accepts connections. A user's first start also fetches ClickHouse. */
        public Engine start() {
            var settings = new EngineSettings(port, httpPort, timeZone, List.copyOf(users.values()), config, profile);
            return new Engine(new EngineFolder(dir), settings);
        }

        private static String checkLength(String xml) {
            if (xml.length() > MAX_XML_LENGTH) {
                throw new EngineException(
                        "The XML has " + xml.length() + " characters; the limit is " + MAX_XML_LENGTH);
            }
            return xml;
        }

        private static int checkPort(int port) {
            if (port < 0 || port > 65535) {
                throw new EngineException("Port " + port + " is not between 0 and 65535");
            }
            return port;
        }
    }
}
