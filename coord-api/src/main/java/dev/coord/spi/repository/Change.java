package dev.coord.spi.repository;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.queue.MergeStrategy;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry, with all that goes into its commit on the target.
 *
 * @param inherited the work of its task's earlier holders, newest first
 */
public record Change(
        EntryId entry,
        @Nullable TaskId task,
        String agent,
        CommitId commit,
        String title,
        Instant submittedAt,
        List<Inherited> inherited,
        MergeStrategy strategy) {
    /** The last commit of an earlier holder. */
    public record Inherited(CommitId commit, String agent) {}

    public Change {
        inherited = List.copyOf(inherited);
    }
}
