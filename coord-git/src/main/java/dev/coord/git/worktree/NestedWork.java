package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.git.Git;
import dev.coord.git.content.ChangedFile;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.RawPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The work in a worktree that no snapshot can hold, and that a hand-over therefore copies.
 *
 * @param unsaved nested repositories that Git does not ignore, and submodules with work that is nowhere else
 * @param moved the submodules whose pointers the task has changed
 */
record NestedWork(WorktreeLocation source, List<RawPath> unsaved, List<ChangedFile> moved) {
    static Optional<NestedWork> in(WorktreeLocation source, WorktreeSnapshot content, CommitId target) {
        if (!source.isIntact()) {
            return Optional.empty();
        }
        Git git = source.git();
        List<RawPath> unsaved = new ArrayList<>();
        // A linked worktree has a branch of its own, and a copy would share its index.
        git.run("ls-files", "--others", "--exclude-standard", "-z").paths().stream()
                .filter(path -> path.isDirectory() && !isLinkedWorktree(path.in(source.path())))
                .forEach(unsaved::add);
        Submodules submodules = new Submodules(git);
        List<RawPath> paths = submodules.paths();
        paths.stream().filter(submodules::hasWork).forEach(unsaved::add);
        List<ChangedFile> moved = paths.isEmpty()
                ? List.of()
                : git.ask("merge-base", target.value(), content.head().value()).stream()
                        .flatMap(base -> ChangedFile.between(git, base, content.files()).stream())
                        .filter(file -> file.after().isSubmodule())
                        .toList();
        return unsaved.isEmpty() && moved.isEmpty()
                ? Optional.empty()
                : Optional.of(new NestedWork(source, unsaved, moved));
    }

    /** Returns the paths of unsaved work at which another checkout has files of its own. */
    List<RawPath> obstructedIn(WorktreeLocation location) {
        return unsaved.stream()
                .filter(path -> !isFree(path.in(location.path())))
                .toList();
    }

    void copyTo(WorktreeLocation location) {
        List<RawPath> paths = new ArrayList<>(unsaved);
        moved.forEach(pointer -> paths.add(pointer.path()));
        for (RawPath path : paths) {
            Path from = path.in(source.path());
            Path to = path.in(location.path());
            if (Disk.isDirectory(from) && isFree(to)) {
                Disk.delete(to);
                Disk.copy(from, to);
                detach(from, to);
            }
        }
        // Left unstaged, a pointer would not survive a "git submodule update" among the post_create steps.
        List<RawPath> unmerged = moved.isEmpty() ? List.of() : Conflicts.unmerged(location);
        List<RawPath> entries = moved.stream()
                .filter(pointer -> !unmerged.contains(pointer.path())
                        && Disk.isDirectory(pointer.path().in(location.path())))
                .map(pointer -> new RawPath("160000 " + pointer.after().object() + "\t"
                        + pointer.path().bytes()))
                .toList();
        if (!entries.isEmpty()) {
            location.git().feed(entries, "update-index", "-z", "--index-info");
        }
    }

    /** Gives each repository in a copy a Git directory of its own, in place of the link to the original's. */
    private static void detach(Path original, Path copy) {
        Path dotGit = copy.resolve(".git");
        NestedRepository.at(original)
                .filter(linked -> !Disk.isDirectory(dotGit))
                .ifPresent(linked -> {
                    Disk.delete(dotGit);
                    if (!isLinkedWorktree(original)) {
                        Disk.copy(Disk.real(linked.gitDir()), dotGit);
                        new NestedRepository(dotGit, copy)
                                .git()
                                .attempt("config", "--local", "--unset-all", "core.worktree");
                    }
                });
        Disk.list(original).stream()
                .filter(child -> Disk.isDirectory(child) && !child.endsWith(".git"))
                .forEach(child -> detach(child, copy.resolve(child.getFileName())));
    }

    private static boolean isLinkedWorktree(Path directory) {
        return NestedRepository.at(directory)
                .filter(nested -> Files.exists(nested.gitDir().resolve("commondir")))
                .isPresent();
    }

    private static boolean isFree(Path place) {
        return !Disk.exists(place)
                || (Disk.isDirectory(place) && Disk.list(place).isEmpty());
    }
}
