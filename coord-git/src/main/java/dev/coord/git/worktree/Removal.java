package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.git.Disk;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.ProcessLock;
import dev.coord.git.process.RawPath;
import dev.coord.spi.worktree.PathSample;
import dev.coord.work.Removed;
import dev.coord.work.Worktree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Removes a worktree: snapshot, move aside, check that nothing was written meanwhile, note the proof, delete. A crash
 * before the note loses nothing, since the directory is moved back; after it, the next removal only has to delete.
 */
final class Removal {
    private static final String PROOF = "coord-removed";
    private static final String LOCK_REASON = "coord is removing it\n";

    private final GitCheckout checkout;
    private final Site site;
    private final Path aside;
    private final Path proof;
    private final Path lock;

    Removal(GitCheckout checkout) {
        this.checkout = checkout;
        site = checkout.site();
        aside = site.path()
                .resolveSibling(".coord-removing-" + site.gitDir().getFileName() + "-"
                        + checkout.worktree().manifest().token());
        proof = site.gitDir().resolve(PROOF);
        lock = site.gitDir().resolve("locked");
    }

    static Path ignoredFilesOf(GitRepository repository, CommitId snapshot) {
        return repository.coordDir().resolve("ignored").resolve(snapshot.value());
    }

    boolean wasBegun() {
        return Disk.exists(proof) || Disk.exists(aside);
    }

    Optional<Refusal> obstacle() {
        if (site.isMain() || checkout.worktree().origin() == Worktree.Origin.BORROWED) {
            return refuse(ErrorCode.NOT_ALLOWED, "is a checkout that coord did not make", "coord never removes it.");
        }
        if (wasBegun()) {
            return Optional.empty();
        }
        if (Disk.read(lock).filter(reason -> !reason.equals(LOCK_REASON)).isPresent()) {
            return refuse(ErrorCode.NOT_ALLOWED, "is locked", "Unlock it with: git worktree unlock " + site.path());
        }
        if (!Disk.exists(site.path())) {
            return site.moved();
        }
        if (!site.isIntact()) {
            return refuse(
                    ErrorCode.NOT_ALLOWED,
                    "is not the worktree that coord has on record there",
                    "Move it away, or run: git worktree repair");
        }
        List<String> nested = nestedRepositories();
        if (!nested.isEmpty()) {
            return beyondSnapshot("the nested repository " + PathSample.of(nested), "Move it out first.");
        }
        List<String> submodules = submodulesWithWork(site.git());
        if (!submodules.isEmpty()) {
            return beyondSnapshot(
                    "changes or unpushed commits in the submodule " + PathSample.of(submodules),
                    "Push or discard them first.");
        }
        try (IndexCopy index = new IndexCopy(site)) {
            List<String> hidden = index.revealHiddenEdits();
            return hidden.isEmpty()
                    ? Optional.empty()
                    : beyondSnapshot(
                            "edits hidden by assume-unchanged or skip-worktree in " + PathSample.of(hidden),
                            "Clear the mark with git update-index first.");
        }
    }

    Outcome<Removed> run() {
        Path guard = site.repository().coordDir().resolve("removal.lock");
        try (ProcessLock oneAtATime = ProcessLock.acquire(guard, Duration.ofMinutes(10))) {
            if (!ManifestFile.read(site).equals(Optional.of(checkout.worktree()))) {
                return Outcome.refused(
                        ErrorCode.TOO_LATE, site.path() + " has just been removed.", "Nothing is left to do.");
            }
            if (!Disk.exists(proof)) {
                moveBack();
                Optional<Refusal> refusal = obstacle().or(this::prove);
                if (refusal.isPresent()) {
                    return Outcome.refused(refusal.get());
                }
            }
            String snapshot = Disk.read(proof).orElseThrow();
            Disk.delete(aside);
            forget(site);
            Path ignored = ignoredFilesOf(
                    site.repository(), site.repository().git().resolve(snapshot).orElseThrow());
            return Outcome.ok(new Removed(site.path(), snapshot, Disk.exists(ignored) ? ignored : null));
        }
    }

    /** Drops Git's record of one worktree in one step; {@code git worktree prune} would drop the user's too. */
    static void forget(Site site) {
        Path trash = site.repository().coordDir().resolve("trash");
        site.repository().withWorktreeLock(() -> {
            Disk.delete(trash);
            Disk.io(() -> Files.move(site.gitDir(), trash, StandardCopyOption.ATOMIC_MOVE));
            Disk.delete(trash);
            return trash;
        });
    }

    private Optional<Refusal> prove() {
        long before = Disk.fingerprint(site.path());
        Optional<WorktreeSnapshot> content = checkout.snapshot();
        if (content.isEmpty()) {
            return refuse(
                    ErrorCode.WOULD_LOSE_WORK,
                    "has no commit to build a snapshot on",
                    "Check out a branch in it first.");
        }
        String snapshot = content.get().save(site.repository().git(), checkout.worktree());
        if (site.isIntact()) {
            Path kept = ignoredFilesOf(
                    site.repository(), site.repository().git().resolve(snapshot).orElseThrow());
            for (RawPath file : Site.ignored(site.git())) {
                if (!file.isDirectory()) {
                    Disk.delete(file.in(kept));
                    Disk.copy(file.in(site.path()), file.in(kept));
                }
            }
            // Without the lock, Git may prune the record of a worktree whose directory has moved.
            Disk.write(lock, LOCK_REASON);
            Disk.io(() -> Files.move(site.path(), aside, StandardCopyOption.ATOMIC_MOVE));
            if (Disk.fingerprint(aside) != before) {
                moveBack();
                return refuse(
                        ErrorCode.WOULD_LOSE_WORK,
                        "is still being written to",
                        "End the process that works in it first.");
            }
        }
        Disk.write(proof, snapshot);
        return Optional.empty();
    }

    private void moveBack() {
        if (Disk.exists(aside)) {
            Disk.io(() -> Files.move(aside, site.path(), StandardCopyOption.ATOMIC_MOVE));
            Disk.delete(lock);
        }
    }

    private List<String> nestedRepositories() {
        Set<String> nested =
                new TreeSet<>(Site.nestedRepositories(site.changes().untracked()));
        Site.ignored(site.git()).stream()
                .filter(path ->
                        path.isDirectory() && Disk.exists(path.in(site.path()).resolve(".git")))
                .forEach(path -> nested.add(path.toString()));
        Site.all(site.repository()).stream()
                .filter(other ->
                        !other.path().equals(site.path()) && other.path().startsWith(site.path()) && other.isIntact())
                .forEach(other -> nested.add(site.path().relativize(other.path()) + "/"));
        return List.copyOf(nested);
    }

    /** A worktree's submodules keep their objects in its Git directory, so their commits go with it too. */
    private static List<String> submodulesWithWork(Git git) {
        return git.run("ls-files", "--stage", "-z").paths().stream()
                .filter(entry -> entry.bytes().startsWith("160000 "))
                .map(entry -> entry.after(entry.bytes().indexOf('\t') + 1))
                .filter(path -> hasWork(path.in(git.directory())))
                .map(RawPath::toString)
                .toList();
    }

    private static boolean hasWork(Path submodule) {
        if (!Disk.isDirectory(submodule)) {
            return false;
        }
        if (!Disk.exists(submodule.resolve(".git"))) {
            return !Disk.list(submodule).isEmpty();
        }
        Git git = Git.in(submodule);
        return !git.run("status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none")
                        .output()
                        .isEmpty()
                || !git.run("rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
                        .output()
                        .isEmpty()
                || Site.ignored(git).stream().anyMatch(path -> !path.isDirectory())
                || !submodulesWithWork(git).isEmpty();
    }

    private Optional<Refusal> beyondSnapshot(String what, String hint) {
        return refuse(ErrorCode.WOULD_LOSE_WORK, "has " + what + ", which a snapshot cannot hold", hint);
    }

    private Optional<Refusal> refuse(ErrorCode code, String what, String hint) {
        return Optional.of(Refusal.of(code, site.path() + " " + what + ".", hint));
    }
}
