package dev.coord.git.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.spi.repository.RefMove;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The checkout in which the target is the current branch. Its owner's uncommitted work is never overwritten. */
final class TargetCheckout {
    private static final List<String> OPERATIONS =
            List.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-apply");

    private final Git git;
    private final Path gitDir;

    TargetCheckout(Git git) {
        this.git = git.withEnv("GIT_LITERAL_PATHSPECS", "1");
        gitDir = Path.of(git.run("rev-parse", "--absolute-git-dir").line());
    }

    Path gitDir() {
        return gitDir;
    }

    Optional<String> obstacle(RefMove move, Foothold foothold) {
        String where = "The checkout of " + move.branch() + " in " + git.directory();
        if (Foothold.isLockedByOthers(gitDir)) {
            return Optional.of(
                    where + " is locked by " + gitDir.resolve("index.lock") + ". Let that Git command finish.");
        }
        Git copy = foothold.withIndexCopy(git, gitDir);
        return whatGitWouldMiss(move, copy)
                .or(() -> {
                    Finished dryRun = readTree(move, copy, foothold, "--dry-run");
                    return dryRun.exit().succeeded()
                            ? Optional.empty()
                            : Optional.of("has uncommitted changes in the way: "
                                    + dryRun.errors().strip() + " Commit or stash them.");
                })
                .map(what -> where + " " + what);
    }

    /** Moves the files and the index, and keeps the index locked until the foothold is given up. */
    void move(RefMove move, Foothold foothold) {
        foothold.lockIndex(gitDir);
        Git copy = foothold.withIndexCopy(git, gitDir);
        Optional<String> missed = whatGitWouldMiss(move, copy);
        if (missed.isPresent()) {
            throw NotAppliedException.unavailable(git.directory() + " " + missed.get(), "Clear the way.", null);
        }
        // Mending takes a file that is as the move would leave it for the move's own, so first make sure none is.
        succeed(readTree(move, copy, foothold, "--dry-run"), "read-tree");
        foothold.touch(git.directory());
        run(
                copy,
                foothold,
                List.of(),
                "read-tree",
                "-mu",
                "--no-recurse-submodules",
                move.from().value(),
                move.to().value());
        foothold.installIndex(gitDir);
    }

    /** Puts back to {@code HEAD} what a move had changed, and leaves alone whatever has been edited since. */
    void mend(RefMove move, Foothold foothold) {
        foothold.lockIndex(gitDir);
        String to = move.to().value();
        History history = new History(git);
        Set<String> paths = new TreeSet<>(history.changedPaths(move.from().value(), to));
        paths.retainAll(new HashSet<>(history.changedPaths("HEAD", to)));
        if (paths.isEmpty() || !foothold.isTouched()) {
            return;
        }
        Git scratch = foothold.withScratchIndex(git);
        scratch.run("read-tree", to);
        scratch.attempt("update-index", "-q", "--refresh");
        Set<String> edited = new HashSet<>(scratch.run("diff-files", "-z", "--name-only", "--diff-filter=d")
                .fields());
        edited.addAll(changed(move.from().value(), to, "D"));
        edited.removeIf(path -> !isFile(path));

        Git copy = foothold.withIndexCopy(git, gitDir);
        Set<String> staged = new TreeSet<>(paths);
        copy.run("diff-index", "--cached", "-z", "--name-only", to).fields().forEach(staged::remove);
        run(copy, foothold, staged, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD");

        paths.removeAll(edited);
        List<String> written = paths.stream().filter(this::isFile).toList();
        run(copy, foothold, written, "update-index", "--add", "--replace", "-z", "--stdin");
        // Git rejects a path that neither the index nor HEAD has, and a directory may hold the owner's files.
        changed("HEAD", to, "A").stream().filter(path -> !isFile(path)).forEach(paths::remove);
        paths.removeIf(path -> holdsOthers(path, written));
        run(
                copy,
                foothold,
                paths,
                "restore",
                "--source=HEAD",
                "--staged",
                "--worktree",
                "--pathspec-from-file=-",
                "--pathspec-file-nul");
        foothold.installIndex(gitDir);
    }

    /** Git overwrites ignored files without a word, and does not mind a merge in progress. */
    private Optional<String> whatGitWouldMiss(RefMove move, Git copy) {
        if (OPERATIONS.stream().map(gitDir::resolve).anyMatch(Files::exists)) {
            return Optional.of("is in the middle of a merge, cherry-pick, revert or am. Finish or abort it.");
        }
        Set<String> inTheWay = new TreeSet<>();
        for (String added : changed(move.from().value(), move.to().value(), "A")) {
            for (String path = added; !path.isEmpty(); path = path.substring(0, Math.max(0, path.lastIndexOf('/')))) {
                if (isFile(path)
                        || (path.equals(added)
                                && Files.isDirectory(git.directory().resolve(path)))) {
                    inTheWay.add(path);
                }
            }
        }
        return inTheWay.stream()
                .flatMap(path -> copy.run("ls-files", "-z", "--others", "--", path).fields().stream())
                .findFirst()
                .map(path -> "has the untracked or ignored file " + Limits.quote(path) + " in the way. Move it aside.");
    }

    private boolean holdsOthers(String path, List<String> written) {
        return Files.isDirectory(git.directory().resolve(path), LinkOption.NOFOLLOW_LINKS)
                && !written.containsAll(git.run("ls-files", "-z", "--cached", "--others", "--", path + "/")
                        .fields());
    }

    private boolean isFile(String path) {
        Path file = git.directory().resolve(path);
        return Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS);
    }

    private List<String> changed(String from, String to, String kinds) {
        return git.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=" + kinds, from, to)
                .fields();
    }

    private Finished readTree(RefMove move, Git copy, Foothold foothold, String option) {
        // A file that was only touched looks changed to read-tree.
        foothold.launch(copy, "update-index", "-q", "--refresh").run();
        return foothold.launch(
                        copy,
                        "read-tree",
                        "-mu",
                        "--no-recurse-submodules",
                        option,
                        move.from().value(),
                        move.to().value())
                .run();
    }

    /** Runs a command on the paths, which it reads from its input, and skips one that would have none. */
    private void run(Git copy, Foothold foothold, Collection<String> paths, String... arguments) {
        if (!paths.isEmpty() || arguments[0].equals("read-tree")) {
            byte[] input = paths.stream()
                    .map(path -> path + "\0")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            succeed(foothold.launch(copy, arguments).input(input).run(), arguments);
        }
    }

    private void succeed(Finished finished, String... arguments) {
        if (!finished.exit().succeeded()) {
            throw git.failure(finished, arguments);
        }
    }
}
