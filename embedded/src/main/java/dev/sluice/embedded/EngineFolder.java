package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Where an engine keeps what. */
record EngineFolder(Path root) {
    EngineFolder {
        root = root.toAbsolutePath();
    }

    Path data() {
        return root.resolve("data");
    }

    /** What tells this engine from others. It stays with the tables. */
    Path id() {
        return data().resolve("engine-id");
    }

    Path log() {
        return root.resolve("engine.log");
    }

    Path previousLog() {
        return root.resolve("engine.log.1");
    }

    Path lock() {
        return control().resolve("lock");
    }

    Path password() {
        return control().resolve("password");
    }

    /** The native and the HTTP port, a line each. Current only while {@link FolderLock} says that an engine serves. */
    Path ports() {
        return control().resolve("ports");
    }

    /** The console makes this file its owner's alone, so it must not be one that others need, such as the null device. */
    Path history() {
        return control().resolve("history");
    }

    Path serverConfig() {
        return control().resolve("config.xml");
    }

    Path usersConfig() {
        return control().resolve("users.xml");
    }

    private Path control() {
        return root.resolve("control");
    }

    /** Creates the owner-only folders. An existing root keeps its permissions, since it may hold other things. */
    void create() throws IOException {
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        for (Path folder : List.of(control(), data())) {
            Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
            Files.setPosixFilePermissions(folder, ownerOnly);
        }
    }

    Endpoint readEndpoint() throws IOException {
        List<String> ports = Files.readAllLines(ports());
        if (ports.size() != 2) {
            throw new IOException(ports() + " does not hold two ports");
        }
        return new Endpoint(
                Integer.parseInt(ports.get(0)),
                Integer.parseInt(ports.get(1)),
                Files.readString(password()).strip());
    }
}
