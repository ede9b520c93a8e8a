package dev.coord.lease;

import dev.coord.Token;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a resource, and until when, by the store's clock.
 *
 * @param ttl how long the last grant or renewal was for
 * @param task the task for which it is held, if any
 */
public record Grant(
        Resource resource,
        String agent,
        Token token,
        Instant grantedAt,
        Instant expiresAt,
        Duration ttl,
        @Nullable TaskId task) {}
