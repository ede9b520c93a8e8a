package dev.coord.work;

import dev.coord.Token;
import java.time.Duration;
import java.time.Instant;

/**
 * A lease after a renewal.
 *
 * @param revived whether it had run out, with nobody taking the task meanwhile
 */
public record Renewed(Token token, Instant expiresAt, Duration ttl, boolean revived) {}
