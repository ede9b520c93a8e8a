package dev.coord.git;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Puts a finished file in its place, so that it outlasts a loss of power. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Flushes a draft, renames it over a file in the same directory, and flushes that directory. */
    public static void move(Path draft, Path file) throws IOException {
        flush(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        flush(Objects.requireNonNull(file.getParent()));
    }

    private static void flush(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
