package dev.coord.task;

import dev.coord.Token;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One grant of a task, and what became of it.
 *
 * @param number counts from 1
 * @param endedAt null while it runs, as its ending is
 * @param summary what was done, the question, or why it failed
 * @param counted whether it counts towards {@code tasks.max_attempts}
 * @param outage whether it met an outage, and so blames nobody
 * @param entry what it submitted last
 * @param rejection why that was rejected
 * @param answer what a person said to it
 */
public record AttemptRecord(
        TaskId task,
        int number,
        String agent,
        Token token,
        String branch,
        Instant startedAt,
        @Nullable Instant endedAt,
        Ending.@Nullable Kind ending,
        String summary,
        AgentUsage usage,
        boolean counted,
        boolean outage,
        @Nullable EntryId entry,
        @Nullable Rejection rejection,
        @Nullable String answer) {}
