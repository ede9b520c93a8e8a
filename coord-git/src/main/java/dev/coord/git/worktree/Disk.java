package dev.coord.git.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.coord.NotAppliedException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** File operations that report a failure as coord's own fault type, and never follow a link. */
final class Disk {
    interface Action<T> {
        T run() throws IOException;
    }

    private Disk() {}

    static <T> T io(Action<T> action) {
        try {
            return action.run();
        } catch (IOException | UncheckedIOException e) {
            throw NotAppliedException.unavailable(
                    "A file operation failed: " + e, "Check its permissions and the free space, and try again.", e);
        }
    }

    static boolean exists(Path path) {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    static Path parent(Path path) {
        return requireNonNull(path.getParent());
    }

    /** Resolves the links in as much of a path as exists. */
    static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        return Files.exists(absolute)
                ? io(absolute::toRealPath)
                : real(parent(absolute)).resolve(absolute.getFileName()).normalize();
    }

    static Optional<String> read(Path file) {
        return io(() -> {
            try {
                return Optional.of(new String(Files.readAllBytes(file), UTF_8));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    /** Replaces a file in one step, so that a reader or a crash sees all of it or none. */
    static void write(Path file, String content) {
        Path next = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        io(() -> Files.createDirectories(parent(file)));
        io(() -> Files.move(Files.writeString(next, content), file, StandardCopyOption.ATOMIC_MOVE));
    }

    static List<Path> children(Path directory) {
        return io(() -> {
            try (Stream<Path> children = Files.list(directory)) {
                return children.sorted().toList();
            } catch (NoSuchFileException e) {
                return List.of();
            }
        });
    }

    static void copy(Path from, Path to) {
        io(() -> Files.createDirectories(parent(to)));
        if (isDirectory(from)) {
            io(() -> Files.createDirectory(to));
            children(from).forEach(child -> copy(child, to.resolve(child.getFileName())));
        } else {
            io(() -> Files.copy(from, to, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES));
        }
    }

    static void delete(Path path) {
        if (isDirectory(path)) {
            // Build tools such as Go's leave directories that are read-only.
            path.toFile().setWritable(true);
            children(path).forEach(Disk::delete);
        }
        io(() -> Files.deleteIfExists(path));
    }

    /** Returns a number that changes when any file beneath a directory is written, added or removed. */
    static long fingerprint(Path directory) {
        long sum = 0;
        for (Path child : children(directory)) {
            var file = io(() -> Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
            sum = 31 * sum + Objects.hash(child.getFileName(), file.size(), file.lastModifiedTime());
            sum = 31 * sum + (file.isDirectory() ? fingerprint(child) : 0);
        }
        return sum;
    }

    static boolean isDirectory(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    }

    static String format(Properties properties) {
        StringWriter text = new StringWriter();
        return io(() -> {
            properties.store(text, null);
            return text.toString()
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .sorted()
                    .collect(Collectors.joining("\n", "", "\n"));
        });
    }

    static Properties parse(String text) {
        Properties properties = new Properties();
        return io(() -> {
            properties.load(new StringReader(text));
            return properties;
        });
    }
}
