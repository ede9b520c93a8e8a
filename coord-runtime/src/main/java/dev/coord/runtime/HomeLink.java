package dev.coord.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.git.GitRepository;
import dev.coord.runtime.yaml.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;

/**
 * Lets a command in a worktree of a further repository find the store that granted it, which is that of the repository
 * whose {@code coord.yaml} names this one.
 */
final class HomeLink {
    private HomeLink() {}

    static void write(GitRepository other, String name, GitRepository home) {
        if (read(other, name).equals(Optional.of(home.root()))) {
            return;
        }
        try {
            Path link = file(other, name);
            Files.createDirectories(directory(other));
            Path draft = Files.writeString(
                    Files.createTempFile(directory(other), "home", ".tmp"),
                    home.root().toString());
            Files.move(draft, link, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    other.coordDir() + " cannot be written: " + e.getMessage(), "Check its permissions.", e);
        }
    }

    static boolean existsIn(GitRepository other) {
        return Files.exists(directory(other));
    }

    static Optional<Path> read(GitRepository other, String name) {
        Path link = file(other, name);
        return Files.exists(link) ? Optional.of(Path.of(UserFiles.text(link, Limits.LINE_BYTES))) : Optional.empty();
    }

    private static Path file(GitRepository other, String name) {
        return directory(other)
                .resolve(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    }

    private static Path directory(GitRepository other) {
        return other.coordDir().resolve("homes");
    }
}
