package dev.coord.spi.repository;

import dev.coord.CommitId;
import dev.coord.queue.PullRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A recorded intent to move a target.
 *
 * @param fence the value that the fence had when the intent was recorded
 * @param commits the pinned commits of the entries that land, in order
 * @param pullRequest the one that the host is asked to merge; absent if the merger moves the target itself
 */
public record Landing(
        RefMove move,
        String fence,
        List<CommitId> commits,
        @Nullable PullRequest pullRequest) {
    public Landing {
        commits = List.copyOf(commits);
    }

    /** Describes a move that the merger makes itself. */
    public Landing(RefMove move, String fence, List<CommitId> commits) {
        this(move, fence, commits, null);
    }
}
