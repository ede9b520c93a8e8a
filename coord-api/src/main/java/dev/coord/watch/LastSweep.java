package dev.coord.watch;

import java.time.Instant;
import java.util.List;

/**
 * When a watchdog last acted.
 *
 * @param overdue whether that is longer ago than its {@linkplain WatchdogSettings#wakeGap() wake gap}
 * @param problems what it could not do, and will try again
 */
public record LastSweep(String agent, Instant at, boolean overdue, List<String> problems) {
    public LastSweep {
        problems = List.copyOf(problems);
    }
}
