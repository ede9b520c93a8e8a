package dev.coord.git.content;

import dev.coord.git.Git;
import dev.coord.git.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A repository inside a checkout: a submodule, or one that a tool or an agent has made there.
 *
 * @param files its working tree; null if it is bare, or a submodule that is not checked out
 */
public record NestedRepository(Path gitDir, @Nullable Path files) {
    private static final String LINK = "gitdir: ";

    /** Returns the repository that is checked out in exactly this directory. */
    public static Optional<NestedRepository> at(Path directory) {
        Path dotGit = directory.resolve(".git");
        if (!Disk.isDirectory(directory)) {
            return Optional.empty();
        }
        return Disk.readIfRegular(dotGit)
                .filter(text -> text.startsWith(LINK))
                .map(text -> directory.resolve(text.substring(LINK.length()).strip()))
                .or(() -> Optional.of(dotGit))
                .filter(gitDir -> Files.exists(gitDir.resolve("HEAD")))
                .map(gitDir -> new NestedRepository(gitDir, directory));
    }

    /** Finds every repository at or beneath a path, whatever Git ignores. It follows no link. */
    public static Stream<NestedRepository> beneath(Path path) {
        if (!Disk.isDirectory(path)) {
            return Stream.empty();
        }
        if (isGitDir(path)) {
            return Stream.concat(
                    path.endsWith(".git") ? Stream.empty() : Stream.of(new NestedRepository(path, null)),
                    beneath(path.resolve("modules")));
        }
        return Stream.concat(at(path).stream(), Disk.list(path).stream().flatMap(NestedRepository::beneath));
    }

    /** Returns its working tree, or else its Git directory. */
    public Path place() {
        return files == null ? gitDir : files;
    }

    /** Returns whether a directory is a repository's own: a {@code .git}, a bare repository or a submodule's. */
    static boolean isGitDir(Path directory) {
        return Files.isRegularFile(directory.resolve("HEAD"))
                && Files.isDirectory(directory.resolve("objects"))
                && Files.isDirectory(directory.resolve("refs"));
    }

    /** Names both directories, so that Git neither looks further up nor enters a working tree that is gone. */
    public Git git() {
        return Git.in(place()).withEnv("GIT_DIR", gitDir.toString()).withEnv("GIT_WORK_TREE", place().toString());
    }

    public boolean isAt(String commit) {
        return git().resolve("HEAD").filter(head -> head.value().equals(commit)).isPresent();
    }

    public boolean has(String commit) {
        return git().resolve(commit).isPresent();
    }

    /** Returns whether one of the refs under a prefix leads to a commit. */
    boolean reaches(String refs, String commit) {
        return has(commit)
                && !git().run("for-each-ref", "--count=1", "--contains=" + commit, refs)
                        .output()
                        .isEmpty();
    }

    /** Returns whether its reflog shows that a commit was never checked out in it. Cloning alone checks none out. */
    boolean wasNeverAt(String commit) {
        List<String> moves = moves();
        return !moves.isEmpty()
                && moves.stream().noneMatch(move -> move.startsWith(commit) && !move.startsWith(commit + " clone:"));
    }

    /** Returns whether it has uncommitted changes or untracked files. */
    public boolean hasChanges() {
        return files != null
                && !git().run("status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none")
                        .output()
                        .isEmpty();
    }

    /** Returns whether it has changes, stashes or commits that no remote is known to have. */
    public boolean hasWork() {
        if (hasChanges()
                || !unpushed("--max-count=1", "--exclude=refs/tags/*", "--all").isEmpty()) {
            return true;
        }
        // A fetched tag need not be on any branch, so a tag's commits count only if they may have been made here.
        Set<String> tagged = unpushed("--max-count=10000", "--tags");
        return !tagged.isEmpty()
                && (git().run("remote").output().isEmpty()
                        || moves().stream()
                                .map(move -> move.split(" ", 2))
                                .anyMatch(move -> tagged.contains(move[0]) && !move[1].matches("(clone|checkout):.*")));
    }

    /** The commits at which a shallow clone ends came from elsewhere too. */
    private Set<String> unpushed(String... selection) {
        String fetched = Disk.read(gitDir.resolve("shallow")).stream()
                .flatMap(String::lines)
                .map(commit -> "^" + commit + "\n")
                .collect(Collectors.joining());
        String[] words = Stream.of(
                        List.of("rev-list", "--ignore-missing", "--stdin"),
                        List.of(selection),
                        List.of("--not", "--remotes"))
                .flatMap(List::stream)
                .toArray(String[]::new);
        return git().feed(fetched, words).output().lines().collect(Collectors.toSet());
    }

    /** Returns where {@code HEAD} has been, each as a commit, a space and the reason. */
    private List<String> moves() {
        return git().attempt("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
                .output()
                .lines()
                .toList();
    }
}
