package dev.coord.git.worktree;

import dev.coord.git.GitRepository;
import dev.coord.git.process.NativeText;
import dev.coord.git.process.RawPath;
import dev.coord.spi.repository.RepositoryPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of a repository as claims see them: those of the checkout that the caller is in, and of the main one. */
public record CheckoutPaths(GitRepository repository) implements RepositoryPaths {
    @Override
    public Optional<String> relativize(String absolutePath) {
        // The existing part may be reached through a symbolic link, and the rest may hold wildcards.
        Path path = Path.of(NativeText.requireDirectory(absolutePath)).normalize();
        Path existing = path;
        while (existing != null && !Files.isDirectory(existing)) {
            existing = existing.getParent();
        }
        if (existing == null) {
            return Optional.empty();
        }
        try {
            Path real = existing.toRealPath().resolve(existing.relativize(path));
            return GitRepository.find(existing)
                    .filter(found -> found.commonDir().equals(repository.commonDir()))
                    .flatMap(GitRepository::checkout)
                    .map(root -> root.relativize(real).toString().replace(File.separatorChar, '/'));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean isDirectory(String path) {
        return Stream.of(repository.checkout(), repository.mainCheckout())
                .flatMap(Optional::stream)
                .anyMatch(root -> isDirectory(root, path));
    }

    private static boolean isDirectory(Path root, String path) {
        try {
            return Files.isDirectory(RawPath.of(path).in(root), LinkOption.NOFOLLOW_LINKS);
        } catch (InvalidPathException e) {
            // Git takes names that Windows does not.
            return false;
        }
    }
}
