package dev.coord.claim;

import dev.coord.task.TaskId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Another holder's claim that shares a path with one of the caller's patterns.
 *
 * @param pattern the other holder's pattern
 * @param requested the caller's pattern
 * @param example a path that both cover
 * @param exclusive whether the other holder's claim is exclusive
 */
public record Overlap(
        ClaimId claim,
        String agent,
        String pattern,
        String requested,
        String example,
        boolean exclusive,
        @Nullable TaskId task,
        @Nullable Instant expiresAt) {}
