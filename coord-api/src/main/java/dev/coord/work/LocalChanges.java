package dev.coord.work;

import dev.coord.CommitId;
import dev.coord.spi.text.PathSample;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What Git sees in a worktree. Paths are relative to its root.
 *
 * @param head null on a branch that has no commit
 * @param branch the branch that is checked out; null if {@code HEAD} is detached
 * @param operation {@code merge}, {@code rebase}, {@code cherry-pick}, {@code revert} or {@code bisect}, if one is
 *     under way
 * @param modified tracked paths with changes, staged or not
 */
public record LocalChanges(
        @Nullable CommitId head,
        @Nullable String branch,
        @Nullable String operation,
        List<String> modified,
        List<String> untracked,
        List<String> conflicted) {
    public LocalChanges {
        modified = List.copyOf(modified);
        untracked = List.copyOf(untracked);
        conflicted = List.copyOf(conflicted);
    }

    /** Returns whether everything is committed, and no operation is under way. */
    public boolean clean() {
        return operation == null && modified.isEmpty() && untracked.isEmpty() && conflicted.isEmpty();
    }

    /** Returns what is not committed, for a message: "uncommitted changes in a.txt; untracked files b.txt". */
    public String describe() {
        StringJoiner parts = new StringJoiner("; ").setEmptyValue("no changes");
        if (operation != null) {
            parts.add("a " + operation + " in progress");
        }
        if (!conflicted.isEmpty()) {
            parts.add("conflicts in " + PathSample.of(conflicted));
        }
        if (!modified.isEmpty()) {
            parts.add("uncommitted changes in " + PathSample.of(modified));
        }
        if (!untracked.isEmpty()) {
            parts.add("untracked files " + PathSample.of(untracked));
        }
        return parts.toString();
    }
}
