package dev.coord.core.engine;

import dev.coord.spi.Platform;
import java.time.Duration;
import java.time.Instant;

/**
 * A platform whose elapsed time also counts each forward jump of the wall clock. The monotonic clock stands still while
 * a machine sleeps, and a grant goes on running out.
 */
final class SleepCountingPlatform implements Platform {
    /** Two clocks that differ by less than this have drifted, and not jumped. */
    private static final long DRIFT_NANOS = Duration.ofMillis(100).toNanos();

    private final Platform platform;
    private Instant wallAtMark;
    private long nanosAtMark;
    private long sleptNanos;

    SleepCountingPlatform(Platform platform) {
        this.platform = platform;
        nanosAtMark = platform.nanoTime();
        wallAtMark = platform.wallTime();
    }

    /** The wall clock is read between two readings of the other, so that a paused thread is not taken for a jump. */
    @Override
    public synchronized long nanoTime() {
        long before = platform.nanoTime();
        Instant wall = platform.wallTime();
        long after = platform.nanoTime();
        long byWall = Duration.between(wallAtMark, wall).toNanos();
        long gained = byWall - (after - nanosAtMark);
        long lost = (before - nanosAtMark) - byWall;
        if (gained > DRIFT_NANOS || lost > DRIFT_NANOS) {
            sleptNanos += Math.max(0, gained);
            wallAtMark = wall;
            nanosAtMark = gained > 0 ? after : before;
        }
        return after + sleptNanos;
    }

    @Override
    public Instant wallTime() {
        return platform.wallTime();
    }

    @Override
    public long random() {
        return platform.random();
    }

    @Override
    public Thread start(String name, Runnable body) {
        return platform.start(name, body);
    }

    @Override
    public void park(long nanos) {
        platform.parkWatchingWallTime(nanos);
    }

    @Override
    public void unpark(Thread thread) {
        platform.unpark(thread);
    }
}
