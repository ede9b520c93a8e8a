package dev.coord.core.engine;

import dev.coord.spi.Platform;
import java.time.Duration;

/** Pauses between tries, for a random time that doubles, until the timeout runs out. */
final class Backoff {
    private static final long FIRST_NANOS = 250_000;
    private static final long LONGEST_NANOS = 250_000_000;

    private final Platform platform;
    private final Deadline deadline;
    private long ceilingNanos;

    Backoff(Duration retryTimeout, Platform platform) {
        this.platform = platform;
        this.deadline = Deadline.after(retryTimeout, platform);
    }

    boolean isSpent() {
        return deadline.hasPassed();
    }

    /** Returns whether to try again. The first retry is at once, and is made even by a process that was paused. */
    boolean pause() {
        if (ceilingNanos == 0) {
            ceilingNanos = FIRST_NANOS;
            return true;
        }
        if (deadline.hasPassed()) {
            return false;
        }
        new Signal(platform).awaitUninterruptibly(Duration.ofNanos(Math.floorMod(platform.random(), ceilingNanos)));
        ceilingNanos = Math.min(ceilingNanos * 2, LONGEST_NANOS);
        return true;
    }
}
