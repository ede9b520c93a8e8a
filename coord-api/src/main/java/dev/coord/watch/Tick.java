package dev.coord.watch;

import java.time.Instant;

/**
 * A heartbeat that was recorded.
 *
 * @param streak the good ticks in a row, this one included
 */
public record Tick(String stream, Instant at, long streak) {}
