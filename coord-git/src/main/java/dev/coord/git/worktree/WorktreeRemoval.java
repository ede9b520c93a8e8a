package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.git.GitRepository;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.disk.ProcessLock;
import dev.coord.git.process.RawPath;
import dev.coord.spi.text.PathSample;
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
import java.util.stream.Stream;

/**
 * Removes a worktree: snapshot, move aside, check that nothing was written meanwhile, note the proof, delete. A crash
 * before the note loses nothing, since the directory is moved back; after it, the next removal only has to delete.
 */
final class WorktreeRemoval {
    private static final String PROOF = "coord-removed";
    private static final String NOT_KEPT = "coord-not-kept";
    private static final String LOCK_REASON = "coord is removing it\n";

    private final GitCheckout checkout;
    private final WorktreeLocation location;
    private final Path aside;
    private final Path proof;
    private final Path lock;

    WorktreeRemoval(GitCheckout checkout) {
        this.checkout = checkout;
        location = checkout.location();
        aside = location.path()
                .resolveSibling(".coord-removing-" + location.gitDir().getFileName() + "-"
                        + checkout.worktree().manifest().token());
        proof = location.gitDir().resolve(PROOF);
        lock = location.gitDir().resolve("locked");
    }

    static Path ignoredFilesOf(GitRepository repository, CommitId snapshot) {
        return repository.coordDir().resolve("ignored").resolve(snapshot.value());
    }

    /** Takes the lock under which a worktree is removed. */
    static ProcessLock keepOthersOut(GitRepository repository) {
        return ProcessLock.acquire(repository.coordDir().resolve("removal.lock"), Duration.ofMinutes(10));
    }

    boolean wasBegun() {
        return Disk.exists(proof) || Disk.exists(aside);
    }

    Optional<Refusal> obstacle() {
        if (location.isMain() || checkout.worktree().origin() == Worktree.Origin.BORROWED) {
            return refuse(ErrorCode.NOT_ALLOWED, "is a checkout that coord did not make", "coord never removes it.");
        }
        if (wasBegun()) {
            return Optional.empty();
        }
        if (Disk.read(lock).filter(reason -> !reason.equals(LOCK_REASON)).isPresent()) {
            return refuse(ErrorCode.NOT_ALLOWED, "is locked", "Unlock it with: git worktree unlock " + location.path());
        }
        if (!Disk.exists(location.path())) {
            return location.moved().or(this::repositoryWithWork);
        }
        if (!location.isIntact()) {
            return refuse(
                    ErrorCode.NOT_ALLOWED,
                    "is not the worktree that coord has on record there",
                    "Move it away, or run: git worktree repair");
        }
        List<String> nested = nestedRepositories();
        if (!nested.isEmpty()) {
            return beyondSnapshot("the nested repository " + PathSample.of(nested), "Move it out first.");
        }
        List<String> submodules = submodulesWithWork();
        if (!submodules.isEmpty()) {
            return beyondSnapshot(
                    "changes or unpushed commits in the submodule " + PathSample.of(submodules),
                    "Push or discard them first.");
        }
        try (IndexCopy index = new IndexCopy(location)) {
            List<String> hidden = RawPath.shown(index.revealHiddenEdits());
            return hidden.isEmpty()
                    ? repositoryWithWork()
                    : beyondSnapshot(
                            "edits hidden by assume-unchanged or skip-worktree in " + PathSample.of(hidden),
                            "Clear the mark with git update-index first.");
        }
    }

    Outcome<Removed> run() {
        try (ProcessLock oneAtATime = keepOthersOut(location.repository())) {
            if (!ManifestFile.read(location).equals(Optional.of(checkout.worktree()))) {
                return Outcome.refused(
                        ErrorCode.TOO_LATE, location.path() + " has just been removed.", "Nothing is left to do.");
            }
            if (!Disk.exists(proof)) {
                moveBack();
                Optional<Refusal> refusal = obstacle().or(this::prove);
                if (refusal.isPresent()) {
                    return Outcome.refused(refusal.get());
                }
            }
            String snapshot = Disk.read(proof).orElseThrow();
            List<String> notKept = Disk.read(location.gitDir().resolve(NOT_KEPT))
                    .filter(paths -> !paths.isEmpty())
                    .map(paths -> List.of(paths.split("\0")))
                    .orElse(List.of());
            Disk.delete(aside);
            forget(location);
            Path ignored = ignoredFilesOf(
                    location.repository(),
                    location.repository().git().resolve(snapshot).orElseThrow());
            return Outcome.ok(new Removed(location.path(), snapshot, Disk.exists(ignored) ? ignored : null, notKept));
        }
    }

    /** Drops Git's record of one worktree in one step; {@code git worktree prune} would drop the user's too. */
    static void forget(WorktreeLocation location) {
        Path trash = location.repository().coordDir().resolve("trash");
        location.repository().withWorktreeLock(() -> {
            Disk.delete(trash);
            Disk.io(() -> Files.move(location.gitDir(), trash, StandardCopyOption.ATOMIC_MOVE));
            Disk.delete(trash);
            return trash;
        });
    }

    private Optional<Refusal> prove() {
        long before = Disk.fingerprint(location.path());
        Optional<WorktreeSnapshot> content = checkout.snapshot();
        if (content.isEmpty()) {
            return refuse(
                    ErrorCode.WOULD_LOSE_WORK,
                    "has no commit to build a snapshot on",
                    "Check out a branch in it first.");
        }
        String snapshot = content.get().save(location.repository().git(), checkout.worktree());
        if (location.isIntact()) {
            Path kept = ignoredFilesOf(
                    location.repository(),
                    location.repository().git().resolve(snapshot).orElseThrow());
            IgnoredFiles ignored = IgnoredFiles.of(location);
            ignored.copy(location.path(), kept);
            Disk.write(location.gitDir().resolve(NOT_KEPT), String.join("\0", RawPath.shown(ignored.notKept())));
            // Without the lock, Git may prune the record of a worktree whose directory has moved.
            Disk.write(lock, LOCK_REASON);
            Disk.io(() -> Files.move(location.path(), aside, StandardCopyOption.ATOMIC_MOVE));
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
            Disk.io(() -> Files.move(aside, location.path(), StandardCopyOption.ATOMIC_MOVE));
            Disk.delete(lock);
        }
    }

    private List<String> nestedRepositories() {
        Set<String> nested = new TreeSet<>(
                WorktreeLocation.nestedRepositories(location.changes().untracked()));
        WorktreeLocation.ignored(location.git()).stream()
                .filter(path -> path.isDirectory()
                        && Disk.exists(path.in(location.path()).resolve(".git")))
                .forEach(path -> nested.add(path.toString()));
        WorktreeLocation.all(location.repository()).stream()
                .filter(other -> !other.path().equals(location.path())
                        && other.path().startsWith(location.path())
                        && other.isIntact())
                .forEach(other -> nested.add(location.path().relativize(other.path()) + "/"));
        return List.copyOf(nested);
    }

    private List<String> submodulesWithWork() {
        Submodules submodules = new Submodules(location.git());
        List<RawPath> ignored = IgnoredFiles.inSubmodules(location.git());
        return RawPath.shown(submodules.paths().stream()
                .filter(path -> submodules.hasWork(path)
                        || ignored.stream()
                                .anyMatch(file ->
                                        !file.isDirectory() && file.bytes().startsWith(path.bytes() + "/")))
                .toList());
    }

    /** A worktree's submodules keep their objects in its Git directory, so their commits go with it too. */
    private Optional<Refusal> repositoryWithWork() {
        List<String> found = Stream.concat(
                        Disk.list(location.path()).stream()
                                .flatMap(NestedRepository::beneath)
                                .filter(NestedRepository::hasWork)
                                .map(nested -> location.path().relativize(nested.place())),
                        NestedRepository.beneath(location.gitDir().resolve("modules"))
                                .filter(NestedRepository::hasWork)
                                .map(module -> location.repository().commonDir().relativize(module.place())))
                .map(Path::toString)
                .toList();
        return found.isEmpty()
                ? Optional.empty()
                : beyondSnapshot(
                        "changes or unpushed commits in the nested repository " + PathSample.of(found),
                        "Push them, or move or delete that repository.");
    }

    private Optional<Refusal> beyondSnapshot(String what, String hint) {
        return refuse(ErrorCode.WOULD_LOSE_WORK, "has " + what + ", which a snapshot cannot hold", hint);
    }

    private Optional<Refusal> refuse(ErrorCode code, String what, String hint) {
        return Optional.of(Refusal.of(code, location.path() + " " + what + ".", hint));
    }
}
