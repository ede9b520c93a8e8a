package dev.coord.work;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A worktree, what has become of its grant, and what Git sees in it.
 *
 * @param leaseEnd when its lease ends or ended, if that is known
 * @param changes null if its directory is gone
 */
public record WorktreeStatus(
        Worktree worktree,
        State state,
        @Nullable Instant leaseEnd,
        @Nullable LocalChanges changes) {
    /** What has become of the grant for which a worktree was made. */
    public enum State {
        /** Its lease is live. */
        HELD,
        /** Its work is in the merge queue. */
        SUBMITTED,
        /** Its work is on the target. */
        LANDED,
        /** Its task has gone to a later holder. */
        HANDED_OVER,
        /** Its lease has run out or was released. */
        ENDED
    }
}
