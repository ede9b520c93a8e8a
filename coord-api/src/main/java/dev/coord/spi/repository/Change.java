package dev.coord.spi.repository;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.queue.MergeStrategy;
import dev.coord.task.TaskId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry, with all that goes into its commit on the target. */
public record Change(
        EntryId entry,
        @Nullable TaskId task,
        String agent,
        CommitId commit,
        String title,
        Instant submittedAt,
        MergeStrategy strategy) {}
