package dev.coord.core.task;

import static java.util.Objects.requireNonNullElse;

import dev.coord.claim.ClaimId;
import dev.coord.lease.Grant;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest grant of a task.
 *
 * @param lease as it was granted; the live lease has the present expiry
 * @param released whether the holder gave it up, after which it cannot be revived
 * @param failed whether its change was rejected for anything but a conflict, or its holder reported a failure
 * @param endedAt when the task last stopped being held or submitted under this grant
 */
record LatestGrant(
        Grant lease,
        List<String> patterns,
        boolean exclusive,
        @Nullable ClaimId claim,
        int maxAttempts,
        boolean released,
        boolean failed,
        @Nullable Instant endedAt,
        AttemptTerms terms) {

    LatestGrant {
        terms = requireNonNullElse(terms, AttemptTerms.USUAL);
    }

    String branch() {
        return lease.resource().name();
    }

    LatestGrant withClaim(@Nullable ClaimId id) {
        return new LatestGrant(lease, patterns, exclusive, id, maxAttempts, released, failed, endedAt, terms);
    }

    LatestGrant marked(boolean nowReleased, boolean nowFailed) {
        return new LatestGrant(
                lease,
                patterns,
                exclusive,
                claim,
                maxAttempts,
                released || nowReleased,
                failed || nowFailed,
                endedAt,
                terms);
    }

    LatestGrant ended(@Nullable Instant at) {
        return new LatestGrant(lease, patterns, exclusive, claim, maxAttempts, released, failed, at, terms);
    }
}
