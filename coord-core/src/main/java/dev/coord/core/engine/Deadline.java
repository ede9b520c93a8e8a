package dev.coord.core.engine;

import dev.coord.Limits;
import dev.coord.spi.Platform;
import java.time.Duration;

/** The end of a wait, by this process's monotonic time. It never decides an expiry. */
public record Deadline(long nanos, Platform platform) {
    /** Returns the moment at which {@code timeout} will have run out. */
    public static Deadline after(Duration timeout, Platform platform) {
        return new Deadline(platform.nanoTime() + Limits.timeoutNanos(timeout), platform);
    }

    /** Returns the time that is left, or zero. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, nanos - platform.nanoTime()));
    }

    /** Returns whether no time is left. */
    public boolean hasPassed() {
        return nanos - platform.nanoTime() <= 0;
    }
}
