package dev.coord.core.mutex;

import dev.coord.Token;
import java.time.Instant;

/**
 * A place in line. A waiter that stops refreshing it is taken for dead.
 *
 * @param place the revision at which it joined
 */
record PlaceInLine(String id, String agent, Token place, Instant since, Instant expiresAt) {}
