package dev.coord.testkit;

import dev.coord.spi.Platform;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A clock that moves only when it is told to. It starts at {@link #START}, and is safe for many threads.
 *
 * <pre>{@code
 * ManualClock clock = new ManualClock();
 * Store store = new InMemoryStore(clock);
 * clock.advance(Duration.ofMinutes(30)); // every lease of 30 minutes has now expired
 * }</pre>
 */
public final class ManualClock implements InstantSource {
    /** Where a new clock stands. */
    public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final AdvancingPlatform platform;
    private volatile Instant now;

    /** Creates a clock that stands at {@link #START}. */
    public ManualClock() {
        this(START);
    }

    /** Creates a clock that stands at {@code start}. */
    public ManualClock(Instant start) {
        now = start;
        platform = new AdvancingPlatform(start);
    }

    @Override
    public Instant instant() {
        return now;
    }

    /** Moves the clock forward, and wakes whoever waits on a store or on the platform of this clock. */
    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("Time only advances; use rewind to go back by " + time.negated());
        }
        synchronized (this) {
            now = now.plus(time);
        }
        platform.advance(time);
        listeners.forEach(Runnable::run);
    }

    /** Sets the clock back, as a correction of a machine's clock does. The platform's elapsed time is untouched. */
    public synchronized void rewind(Duration time) {
        now = now.minus(time);
        platform.shiftWallTime(time.negated());
    }

    /** Moves the clock forward while the platform's elapsed time stands still, as when a machine sleeps. */
    public void jump(Duration time) {
        rewind(time.negated());
        listeners.forEach(Runnable::run);
    }

    /**
     * Returns a platform with real threads, whose elapsed time is the real one plus every advance, and whose parked
     * threads wake at each advance.
     */
    public Platform platform() {
        return platform;
    }

    void onAdvance(Runnable listener) {
        listeners.add(listener);
    }
}
