package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.process.RawPath;
import dev.coord.task.TaskId;
import dev.coord.work.HandOver;
import dev.coord.work.Worktree;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The work that an earlier holder of a task left: its commits and, if it worked on this machine or pushed one, a snapshot of the rest. */
final class EarlierWork {
    private final String branch;
    private final CommitId base;
    private final @Nullable GitCheckout source;
    private final @Nullable WorktreeSnapshot content;
    private final @Nullable String snapshot;
    private final @Nullable NestedWork nested;

    private EarlierWork(
            String branch,
            CommitId base,
            @Nullable GitCheckout source,
            @Nullable WorktreeSnapshot content,
            @Nullable String snapshot,
            @Nullable NestedWork nested) {
        this.branch = branch;
        this.base = base;
        this.source = source;
        this.content = content;
        this.snapshot = snapshot;
        this.nested = nested;
    }

    /** Finds the latest holder that got as far as a branch. There is nothing to inherit if it added nothing. */
    static Optional<EarlierWork> find(
            GitRepository repository,
            Branches branches,
            @Nullable TaskId task,
            List<String> earlierBranches,
            CommitId target) {
        Git git = repository.git();
        for (String branch : earlierBranches) {
            GitCheckout source = WorktreeLocation.all(repository).stream()
                    .flatMap(location -> GitCheckout.of(location).stream())
                    .filter(checkout -> checkout.worktree().manifest().branch().equals(branch))
                    .max(Comparator.comparing(
                            checkout -> checkout.worktree().manifest().token()))
                    .filter(checkout -> isStillOn(checkout, branch))
                    .orElse(null);
            WorktreeSnapshot content = source == null ? null : source.snapshot().orElse(null);
            Optional<CommitId> tip = branches.tipAnywhere(branch);
            if (source != null && content != null) {
                // Commits on a detached HEAD count too, unless HEAD has left some of the branch's behind, as a rebase
                // does.
                CommitId base = tip.filter(commit -> !git.isAncestor(commit, content.head()))
                        .orElse(content.head());
                boolean changed = content.hasChanges(git) || !base.equals(content.head());
                String snapshot = changed ? content.save(git, source.worktree()) : null;
                NestedWork nested =
                        NestedWork.in(source.location(), content, target).orElse(null);
                return changed || nested != null || !git.isAncestor(base, target)
                        ? Optional.of(new EarlierWork(branch, base, source, content, snapshot, nested))
                        : Optional.empty();
            }
            // A snapshot from before the branch was last pushed is older than the branch.
            WorktreeSnapshot.Saved pushed = branches.pushedSnapshots()
                    .flatMap(snapshots -> task == null ? Optional.empty() : snapshots.fetch(task, branch))
                    .flatMap(commit -> WorktreeSnapshot.load(git, commit))
                    .filter(saved -> tip.isEmpty()
                            || git.isAncestor(tip.get(), saved.content().head()))
                    .orElse(null);
            if (pushed != null) {
                WorktreeSnapshot there = pushed.content();
                String snapshot = there.hasChanges(git)
                        ? there.save(
                                git,
                                ManifestFile.parse(
                                        repository.root(),
                                        pushed.manifest(),
                                        pushed.commit().value()))
                        : null;
                return snapshot != null || !git.isAncestor(there.head(), target)
                        ? Optional.of(new EarlierWork(branch, there.head(), null, there, snapshot, null))
                        : Optional.empty();
            }
            if (tip.isPresent()) {
                return tip.filter(commit -> !git.isAncestor(commit, target))
                        .map(commit -> new EarlierWork(branch, commit, null, null, null, null));
            }
        }
        return Optional.empty();
    }

    /** What its owner did in a borrowed checkout after leaving the task's branch is no part of the task. */
    private static boolean isStillOn(GitCheckout checkout, String branch) {
        return checkout.worktree().origin() != Worktree.Origin.BORROWED
                || checkout.changes()
                        .filter(changes -> changes.branch() == null || branch.equals(changes.branch()))
                        .isPresent();
    }

    CommitId base() {
        return base;
    }

    /** Returns whether the work is in this very checkout, at the commit where the new branch starts. */
    boolean isAlreadyIn(WorktreeLocation location) {
        return source != null
                && content != null
                && source.location().gitDir().equals(location.gitDir())
                && content.head().equals(base);
    }

    /** Returns the paths at which another checkout has files where a submodule's work would have to go. */
    List<String> obstructedIn(WorktreeLocation location) {
        return nested == null || nested.source().gitDir().equals(location.gitDir())
                ? List.of()
                : RawPath.shown(nested.obstructedIn(location));
    }

    /** Brings the uncommitted changes into a clean checkout of {@link #base}. */
    HandOver applyTo(WorktreeLocation location) {
        List<String> left = List.of();
        if (content != null && snapshot != null && !isAlreadyIn(location)) {
            if (content.head().equals(base)) {
                content.applyTo(location);
            } else {
                left = content.overlay(location, base);
            }
        }
        if (nested != null && !isAlreadyIn(location)) {
            nested.copyTo(location);
        }
        return new HandOver(branch, base, snapshot, left);
    }

    /** Notes that the old worktree's work is safe in the new one. */
    void confirm() {
        if (source != null && content != null) {
            source.markHandedOver(content);
        }
    }
}
