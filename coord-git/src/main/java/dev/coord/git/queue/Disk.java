package dev.coord.git.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File operations in places where another process may remove a file at any moment. A failure is {@code unavailable}. */
public final class Disk {
    /** An operation on files. */
    @FunctionalInterface
    public interface Operation<T> {
        /** Carries it out. */
        T run() throws IOException;
    }

    private Disk() {}

    /** Runs an operation, and reports its failure as coord's own. */
    public static <T> T io(Operation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "A file operation failed: " + e, "Check the disk and its permissions.", e);
        }
    }

    /** Returns a directory's entries in order; none if it is missing. */
    public static List<Path> list(Path directory) {
        return io(() -> {
            try (Stream<Path> entries = Files.list(directory)) {
                return entries.sorted().toList();
            } catch (NoSuchFileException | NotDirectoryException e) {
                return List.of();
            }
        });
    }

    /** Returns a small file's text, unless it is missing. */
    public static Optional<String> read(Path file) {
        return io(() -> {
            try {
                return Files.isRegularFile(file)
                        ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
                        : Optional.empty();
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    /** Renames a file or directory, unless it or its destination's directory is missing. */
    static void moveIfPresent(Path from, Path to) {
        io(() -> {
            try {
                return Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
            } catch (NoSuchFileException e) {
                return from;
            }
        });
    }

    /** Removes a file or a directory with all in it, and follows no link. */
    public static void deleteTree(Path root) {
        io(() -> Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.deleteIfExists(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }

            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException e) throws IOException {
                Files.deleteIfExists(directory);
                return FileVisitResult.CONTINUE;
            }
        }));
    }
}
