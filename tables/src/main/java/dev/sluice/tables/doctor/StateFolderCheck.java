package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.UNSAFE;
import static dev.sluice.tables.Finding.Severity.WARNING;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Grants;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the folder that holds accepted messages will outlast what they are kept safe from. */
final class StateFolderCheck {
    private static final String DISKS =
            "SELECT name, path, total_space + keep_free_space AS bytes FROM system.disks WHERE NOT is_remote ORDER BY name";

    private record Disk(String name, String path, long bytes) {}

    private StateFolderCheck() {}

    static List<Finding> examine(Queries db, Path folder) {
        if (!Files.isDirectory(folder)) return List.of();
        try {
            Path state = folder.toRealPath();
            FileStore store = Files.getFileStore(state);
            List<Disk> disks = Grants.ifAllowed(() -> Reads.exact(db, DISKS).list(Disk.class))
                    .orElse(List.of());
            // The embedded engine is for development, and lives in the folder by design.
            boolean embedded = disks.stream()
                    .map(disk -> Path.of(disk.path))
                    .anyMatch(path -> path.startsWith(state) || path.startsWith(folder.toAbsolutePath()));
            List<Finding> findings = new ArrayList<>();
            fleeting(state, store.type(), embedded ? WARNING : UNSAFE).ifPresent(findings::add);
            for (Disk disk : disks) {
                // Another machine may have the same path, but hardly on a disk of the very same size.
                if (!embedded && disk.bytes == store.getTotalSpace() && isOn(store, Path.of(disk.path))) {
                    findings.add(
                            Check.STATE_FOLDER.found(
                                    WARNING,
                                    state,
                                    "it is on ClickHouse's disk " + disk.name
                                            + ", so a queue that grows in an outage can fill that, and a full one stops both; move it to another"));
                }
            }
            return findings;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Optional<Finding> fleeting(Path state, String fileSystem, Finding.Severity severity) {
        String where = switch (fileSystem) {
            case "overlay", "aufs", "fuse.fuse-overlayfs" ->
                "a container's writable layer, which goes with the container";
            case "tmpfs", "ramfs" -> "memory, which a restart clears";
            default -> "";
        };
        if (where.isEmpty()) return Optional.empty();
        return Optional.of(Check.STATE_FOLDER.found(
                severity, state, "its queued messages are in " + where + "; put it on a volume or a disk"));
    }

    private static boolean isOn(FileStore store, Path path) throws IOException {
        return Files.exists(path) && Files.getFileStore(path).equals(store);
    }
}
