package dev.coord.git.content;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.process.RawPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Examines the change that a branch would bring to the target. */
public final class ChangeDefects {
    private ChangeDefects() {}

    /** Returns the first reason why the change from {@code base} to {@code commit} must not land. */
    public static Optional<Refusal> first(GitRepository repository, String branch, CommitId base, CommitId commit) {
        Git git = repository.git();
        List<ChangedFile> changes = ChangedFile.between(git, base.value(), commit.value());
        List<RawPath> marked = ConflictMarkers.added(git, base.value(), commit.value(), changes);
        if (!marked.isEmpty()) {
            return Optional.of(ConflictMarkers.refusal(marked));
        }
        List<ChangedFile> pointers =
                changes.stream().filter(file -> file.after().isSubmodule()).toList();
        if (pointers.isEmpty()) {
            return Optional.empty();
        }
        Attributes attributes = Attributes.in(
                git, commit.value(), pointers.stream().map(ChangedFile::path).toList());
        Map<RawPath, SubmoduleSource> sources = SubmoduleSource.declaredIn(repository, commit.value());
        Optional<Path> worktree = worktreeOf(repository, branch);
        for (ChangedFile pointer : pointers) {
            RawPath path = pointer.path();
            Optional<NestedRepository> checkout = worktree.map(path::in).flatMap(NestedRepository::at);
            Optional<Refusal> defect = attributes.isChecked(path)
                    ? checkout.flatMap(present -> leftBehind(pointer, present))
                            .or(() -> dangling(pointer, sources.get(path), checkout))
                    : Optional.empty();
            if (defect.isPresent()) {
                return defect.map(refusal -> refusal.with("files", List.of(path.toString())));
            }
        }
        return Optional.empty();
    }

    private static Optional<Path> worktreeOf(GitRepository repository, String branch) {
        return Optional.of(repository.withWorktreeLock(() -> repository
                        .git()
                        .run("for-each-ref", "--count=1", "--format=%(worktreepath)", "refs/heads/" + branch)
                        .line()))
                .filter(path -> !path.isEmpty())
                .map(path -> RawPath.of(path).in(repository.root()));
    }

    /**
     * A merge moves a submodule's pointer and not its checkout, so the next {@code git add} moves the pointer back. One
     * who means to go back has had the target's commit checked out.
     */
    private static Optional<Refusal> leftBehind(ChangedFile pointer, NestedRepository checkout) {
        String landed = pointer.before().object();
        String ours = pointer.after().object();
        if (!pointer.before().isSubmodule()
                || !checkout.isAt(ours)
                || (checkout.has(landed) && checkout.git().isAncestor(new CommitId(landed), new CommitId(ours)))
                || !checkout.wasNeverAt(landed)) {
            return Optional.empty();
        }
        return Optional.of(Refusal.of(
                ErrorCode.CONFLICT,
                "This would undo the target's change to the submodule " + name(pointer)
                        + ", whose checkout has never been at " + landed + ".",
                Remedy.of(
                                "In the submodule, run: git fetch && git checkout " + landed
                                        + "\nThen redo your own change to it, if you made one, and submit",
                                "submit")
                        .with("commit", "MESSAGE")));
    }

    private static Optional<Refusal> dangling(
            ChangedFile pointer, @Nullable SubmoduleSource source, Optional<NestedRepository> checkout) {
        String commit = pointer.after().object();
        if (source == null) {
            return Optional.of(Refusal.of(
                    ErrorCode.WOULD_LOSE_WORK,
                    name(pointer) + " is committed as a pointer to a repository that .gitmodules does not name,"
                            + " so none of its files would land.",
                    "Run git rm --cached on it, remove its .git and commit its files; or add it as a submodule."));
        }
        if (checkout.filter(present -> present.reaches("refs/remotes/origin/", commit))
                .isPresent()) {
            return Optional.empty();
        }
        return source.failureToGive(commit)
                .map(why -> Refusal.of(
                        ErrorCode.WOULD_LOSE_WORK,
                        "The submodule " + name(pointer) + " points to " + commit + ", which a clone cannot get: "
                                + why,
                        "Push that commit to the submodule's origin, and submit again."));
    }

    private static String name(ChangedFile pointer) {
        return Limits.quote(pointer.path().toString());
    }
}
