package dev.coord.core.task;

import dev.coord.CommitId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one grant of a task.
 *
 * @param endedAt for an ended or a landed grant, when it ended
 */
public record GrantStatus(
        Kind kind, @Nullable Instant endedAt, @Nullable CommitId landedCommit) {
    /** The fates of a grant. */
    public enum Kind {
        /** Its lease is live. */
        LIVE,
        /** Its change is in the queue. */
        SUBMITTED,
        /** Its change has landed. */
        LANDED,
        /** The task has been granted again. */
        HANDED_OVER,
        /** It was released or has lapsed, or the task was cancelled or completed without a landing. */
        ENDED
    }
}
