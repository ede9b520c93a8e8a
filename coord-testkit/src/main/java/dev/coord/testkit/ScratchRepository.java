package dev.coord.testkit;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A real Git repository for a test. Its own calls ignore the user's Git configuration, and it configures no identity.
 * Make it under a temporary directory, which is then all there is to clean up.
 */
public final class ScratchRepository {
    private final Path path;

    private ScratchRepository(Path path) {
        this.path = path;
    }

    /** Creates a repository whose branch {@code main} has one commit, with a {@code README.md}. */
    public static ScratchRepository create(Path directory, String... initOptions) {
        ScratchRepository repository = at(unchecked(() -> Files.createDirectories(directory)));
        repository.git(Stream.concat(Stream.of("init", "--quiet", "--initial-branch=main"), Stream.of(initOptions))
                .toArray(String[]::new));
        repository.commit("README.md", "A scratch repository.\n");
        return repository;
    }

    /** Returns the checkout, worktree or bare repository that is at a path. */
    public static ScratchRepository at(Path directory) {
        return new ScratchRepository(unchecked(directory::toRealPath));
    }

    /** Clones this repository; the clone calls it {@code origin}. */
    public ScratchRepository cloneTo(Path directory) {
        git(
                "clone",
                "--quiet",
                "--",
                path.toString(),
                directory.toAbsolutePath().toString());
        return at(directory);
    }

    /** Makes a bare clone, and adds it to this repository as the remote {@code origin}. */
    public ScratchRepository addOrigin(Path directory) {
        git(
                "clone",
                "--quiet",
                "--bare",
                "--",
                path.toString(),
                directory.toAbsolutePath().toString());
        git("remote", "add", "--fetch", "origin", directory.toAbsolutePath().toString());
        return at(directory);
    }

    /** Returns the real path of the directory. */
    public Path path() {
        return path;
    }

    /** Writes a file, with its directories. */
    public ScratchRepository write(String file, String content) {
        Path target = path.resolve(file);
        unchecked(() -> Files.createDirectories(Objects.requireNonNull(target.getParent())));
        unchecked(() -> Files.writeString(target, content));
        return this;
    }

    /** Writes an executable shell script, such as the hook {@code .git/hooks/pre-push}, and returns its path. */
    public Path script(String file, String commands) {
        Path script = write(file, "#!/bin/sh\n" + commands + "\n").path.resolve(file);
        script.toFile().setExecutable(true);
        return script;
    }

    /** Returns the queue's entries that have landed on a branch, oldest first. */
    public List<String> landedOn(String branch) {
        return git("log", "--first-parent", "--reverse", "--format=%(trailers:key=Coord-Entry,valueonly)", branch)
                .lines()
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** Reads a file in the working tree. */
    public String read(String file) {
        return unchecked(() -> Files.readString(path.resolve(file)));
    }

    /** Writes a file, and commits it with whatever else has changed. */
    public CommitId commit(String file, String content) {
        return write(file, content).commitAll("Write " + file);
    }

    /** Commits all that has changed. */
    public CommitId commitAll(String message) {
        git("add", "--all");
        git("commit", "--quiet", "--allow-empty", "--message", message);
        return resolve("HEAD");
    }

    /** Returns the commit that a revision names. */
    public CommitId resolve(String revision) {
        return new CommitId(git("rev-parse", "--verify", revision + "^{commit}"));
    }

    /**
     * Runs Git, and returns its output and errors without trailing white space.
     *
     * @throws IllegalStateException if Git fails
     */
    public String git(String... arguments) {
        List<String> words = new ArrayList<>(List.of("git", "-c", "user.name=Test", "-c", "user.email=test@localhost"));
        words.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(path.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment()
                .putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1", "GIT_EDITOR", "true"));
        Process git = unchecked(builder::start);
        String output = unchecked(() -> {
            git.getOutputStream().close();
            return new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).stripTrailing();
        });
        try {
            if (git.waitFor() != 0) {
                throw new IllegalStateException(
                        "git " + String.join(" ", arguments) + " failed in " + path + ": " + output);
            }
        } catch (InterruptedException e) {
            throw NotAppliedException.interrupted("waiting for git");
        }
        return output;
    }

    private interface Io<T> {
        T run() throws IOException;
    }

    private static <T> T unchecked(Io<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
