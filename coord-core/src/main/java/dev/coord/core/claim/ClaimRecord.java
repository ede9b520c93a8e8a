package dev.coord.core.claim;

import dev.coord.Token;
import dev.coord.claim.ClaimId;
import dev.coord.claim.ClaimInfo;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored claim. It ends at {@code expiresAt}, or with the lease on {@code branch} that has its token, or, with
 * neither, when it is removed.
 */
record ClaimRecord(
        ClaimId id,
        String agent,
        List<String> patterns,
        boolean exclusive,
        Token token,
        @Nullable TaskId task,
        @Nullable Instant expiresAt,
        @Nullable String branch) {
    ClaimRecord endingWith(@Nullable Instant newExpiry, @Nullable String newBranch) {
        return new ClaimRecord(id, agent, patterns, exclusive, token, task, newExpiry, newBranch);
    }

    ClaimInfo info(@Nullable Instant end) {
        return new ClaimInfo(id, agent, patterns, exclusive, token, task, end);
    }
}
