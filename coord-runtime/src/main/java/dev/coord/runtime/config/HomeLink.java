package dev.coord.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.text.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * Lets a command in a worktree of a further repository find the store that granted it, which is that of the repository
 * whose {@code coord.yaml} names this one.
 */
public final class HomeLink {
    private HomeLink() {}

    public static void write(GitRepository other, String name, GitRepository home) {
        if (read(other, name).equals(Optional.of(home.root()))) {
            return;
        }
        Disk.write(file(other, name), home.root().toString());
    }

    public static boolean existsIn(GitRepository other) {
        return Files.exists(directory(other));
    }

    public static Optional<Path> read(GitRepository other, String name) {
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
