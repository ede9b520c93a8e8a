package dev.coord.queue;

import dev.coord.CommitId;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One submission, as it was when it was read.
 *
 * @param agent who submitted it
 * @param commit the commit that was pinned at submission; later commits on the branch are no part of the entry
 * @param priority a higher one goes first
 * @param waitingOn what {@code waitingFor} means for this entry, and what to do about it
 * @param pullRequest where it is reviewed, if it has one
 * @param candidate the commit under check that holds it, on which an outside system reports
 * @param landedCommit its commit in the target's first-parent history
 */
public record QueueEntry(
        EntryId id,
        @Nullable TaskId task,
        String agent,
        String branch,
        String target,
        CommitId commit,
        String title,
        int priority,
        Instant submittedAt,
        EntryState state,
        @Nullable WaitingFor waitingFor,
        @Nullable String waitingOn,
        Consent consent,
        List<Review> reviews,
        @Nullable PullRequest pullRequest,
        @Nullable CommitId candidate,
        @Nullable CommitId landedCommit,
        @Nullable Rejection rejection,
        @Nullable Instant finishedAt) {
    public QueueEntry {
        reviews = List.copyOf(reviews);
    }
}
