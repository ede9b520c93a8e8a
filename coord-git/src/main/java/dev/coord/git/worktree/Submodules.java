package dev.coord.git.worktree;

import dev.coord.git.Git;
import dev.coord.git.content.ChangedFile;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.RawPath;
import java.nio.file.Path;
import java.util.List;

/** The submodules of the checkout in which {@code git} runs. */
record Submodules(Git git) {
    List<RawPath> paths() {
        return git.run("ls-files", "--stage", "-z").paths().stream()
                .filter(entry -> entry.bytes().startsWith("160000 "))
                .map(entry -> entry.after(entry.bytes().indexOf('\t') + 1))
                .distinct()
                .toList();
    }

    /** Returns whether files were written into a submodule that is not checked out, where Git does not look. */
    boolean hasStrayFiles(RawPath submodule) {
        Path directory = submodule.in(git.directory());
        return Disk.isDirectory(directory)
                && NestedRepository.at(directory).isEmpty()
                && !Disk.list(directory).isEmpty();
    }

    boolean hasWork(RawPath submodule) {
        return hasStrayFiles(submodule)
                || NestedRepository.at(submodule.in(git.directory()))
                        .filter(checkout -> checkout.hasWork() || new Submodules(checkout.git()).haveWork())
                        .isPresent();
    }

    private boolean haveWork() {
        return paths().stream().anyMatch(this::hasWork);
    }

    /**
     * Takes the checkouts along whose pointers have moved since a commit, as Git does not in a merge. One that the agent
     * has moved itself stays, and so does one that cannot be moved; a submit then refuses to undo the target's change.
     */
    void follow(String since) {
        if (!Disk.exists(git.directory().resolve(".gitmodules"))) {
            return;
        }
        for (ChangedFile pointer : ChangedFile.stagedSince(git, since)) {
            String from = pointer.before().object();
            if (pointer.before().isSubmodule() && pointer.after().isSubmodule()) {
                NestedRepository.at(pointer.path().in(git.directory()))
                        .filter(checkout -> checkout.isAt(from))
                        .filter(checkout -> checkOut(checkout, pointer.after().object()))
                        .ifPresent(moved -> new Submodules(moved.git()).follow(from));
            }
        }
    }

    private static boolean checkOut(NestedRepository checkout, String commit) {
        Git git = checkout.git();
        if (!checkout.has(commit)) {
            git.transfer("fetch", "--quiet", "--no-recurse-submodules");
        }
        if (!checkout.has(commit)) {
            git.transfer("fetch", "--quiet", "--no-recurse-submodules", "origin", commit);
        }
        return git.attempt(
                        "checkout", "--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules", commit)
                .exit()
                .succeeded();
    }
}
