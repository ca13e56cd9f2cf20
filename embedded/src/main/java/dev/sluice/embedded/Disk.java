package dev.sluice.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;

/** File operations that {@link Files} lacks. */
final class Disk {
    private Disk() {}

    /** Renames a finished file into place, so that no crash leaves a part of it under the target's name. */
    static void publish(Path finished, Path target) throws IOException {
        try (var channel = FileChannel.open(finished, StandardOpenOption.READ)) {
            channel.force(true);
        }
        Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
    }

    static void deleteTree(Path root) throws IOException {
        try (var paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
    }
}
