package dev.coord.git.worktree;

import static java.util.Objects.requireNonNullElse;

import dev.coord.CommitId;
import dev.coord.git.Git;
import dev.coord.work.LocalChanges;
import dev.coord.work.Worktree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commits that an agent made in its worktree on a branch of its own, or on none. */
record StrayCommits(WorktreeLocation location, String branch) {
    /** How Git's log of {@code HEAD} begins an entry for a commit that was made here, and not only visited. */
    private static final Pattern MADE_HERE =
            Pattern.compile("(\\p{XDigit}+) (?!checkout:|reset:|rebase.*\\((?:start|abort)\\)|.*Fast-forward$).*");

    void bringHome(CommitId target) {
        LocalChanges changes = location.changes();
        Git git = location.git();
        String ref = "refs/heads/" + branch;
        CommitId head = changes.head();
        CommitId tip = git.resolve(ref).orElse(null);
        if (head == null
                || changes.operation() != null
                || branch.equals(changes.branch())
                || !wereAllMadeHere(head, tip, target)) {
            return;
        }
        if (tip != null && !git.isAncestor(tip, head)) {
            git.run("update-ref", "--no-deref", "HEAD", head.value());
            if (!git.attempt(
                            "merge",
                            "--ff",
                            "--commit",
                            "--no-squash",
                            "--no-edit",
                            "--no-autostash",
                            "--no-overwrite-ignore",
                            "--message",
                            "Merge " + branch,
                            tip.value())
                    .exit()
                    .succeeded()) {
                git.attempt("merge", "--abort");
                Optional.ofNullable(changes.branch())
                        .ifPresent(own -> git.run("symbolic-ref", "HEAD", "refs/heads/" + own));
                return;
            }
        }
        git.run("update-ref", ref, git.resolve("HEAD").orElseThrow().value(), tip == null ? "" : tip.value());
        git.run("symbolic-ref", "HEAD", ref);
    }

    /** A branch that the agent only checked out is somebody else's work, and must not land as this task's. */
    private boolean wereAllMadeHere(CommitId head, @Nullable CommitId tip, CommitId target) {
        Git git = location.git();
        Set<String> madeHere = git.attempt(
                        "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
                .output()
                .lines()
                .map(MADE_HERE::matcher)
                .filter(Matcher::matches)
                .map(entry -> entry.group(1))
                .collect(Collectors.toSet());
        Set<String> inherited = ManifestFile.read(location)
                .map(Worktree::handOver)
                .map(earlier -> Set.of(earlier.commit().value()))
                .orElse(Set.of());
        List<String> words = new ArrayList<>(List.of(
                "rev-list",
                head.value(),
                "--not",
                target.value(),
                requireNonNullElse(tip, target).value()));
        words.addAll(inherited);
        return git.run(words.toArray(String[]::new)).output().lines().allMatch(madeHere::contains);
    }
}
