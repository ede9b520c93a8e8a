package dev.coord.work;

import dev.coord.CommitId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task's new holder took over from an earlier one.
 *
 * @param branch the earlier holder's branch
 * @param commit where the new branch starts
 * @param snapshot a Git revision with the earlier holder's uncommitted changes, if it had any on this machine
 * @param leftInSnapshot changed paths that are only in the snapshot, because a rebase or the like had left them
 *     between two versions
 */
public record HandOver(
        String branch, CommitId commit, @Nullable String snapshot, List<String> leftInSnapshot) {
    public HandOver {
        leftInSnapshot = List.copyOf(leftInSnapshot);
    }
}
