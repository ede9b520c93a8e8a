package dev.coord.claim;

import dev.coord.Token;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A claim as it stands.
 *
 * @param task the task whose claim it is, if any
 * @param expiresAt absent while the task is submitted, since its claims then last until its entry is decided
 */
public record ClaimInfo(
        ClaimId id,
        String agent,
        List<String> patterns,
        boolean exclusive,
        Token token,
        @Nullable TaskId task,
        @Nullable Instant expiresAt) {
    public ClaimInfo {
        patterns = List.copyOf(patterns);
    }
}
