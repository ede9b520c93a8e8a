package dev.coord.task;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task as it stands.
 *
 * @param waitingFor the dependencies that are not done yet
 * @param failures how many grants ended in a rejection, a failure or an expiry
 * @param agent the present or last holder
 * @param branch that holder's branch
 * @param expiresAt when the lease runs out, while there is one
 * @param entry its latest entry in the merge queue
 */
public record Task(
        TaskId id,
        TaskState state,
        String title,
        String body,
        List<TaskId> after,
        List<TaskId> waitingFor,
        int priority,
        List<String> tags,
        List<String> claims,
        boolean exclusive,
        int failures,
        @Nullable String agent,
        @Nullable String branch,
        @Nullable Instant expiresAt,
        @Nullable EntryId entry,
        @Nullable Rejection lastRejection,
        @Nullable CommitId landedCommit) {
    /** Returns what it asks for, to change and pass to {@link Tasks#update}. */
    public TaskSpec spec() {
        return new TaskSpec(id, title, body, after, priority, tags, claims, exclusive);
    }
}
