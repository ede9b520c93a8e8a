package dev.coord.spi;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Threads, elapsed time and chance. Core blocks, starts threads and draws random numbers only through this port, so
 * that a simulator can run it one step at a time.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
public interface Platform {
    /** Returns the JVM's own threads and time. */
    static Platform system() {
        return SystemPlatform.INSTANCE;
    }

    /** Returns a monotonic time, as {@link System#nanoTime()} does. It times waits, and never decides an expiry. */
    long nanoTime();

    /**
     * Returns the machine's wall clock. Unlike {@link #nanoTime()} it counts the time that the machine sleeps, and it may
     * be set back. It makes a holder give up early, and never decides an expiry.
     */
    default Instant wallTime() {
        return Instant.now();
    }

    /** Returns 64 random bits, which no other process draws too. */
    long random();

    /** Starts a daemon thread. */
    Thread start(String name, Runnable body);

    /**
     * Blocks as {@link java.util.concurrent.locks.LockSupport#parkNanos(long)} does: until the time has passed, the
     * thread is unparked or interrupted, or for no reason.
     */
    void park(long nanos);

    /** Does what {@link #park} does, and returns within about half a second of a jump of the wall clock. */
    default void parkWatchingWallTime(long nanos) {
        park(Math.min(nanos, TimeUnit.MILLISECONDS.toNanos(500)));
    }

    /** Ends the thread's current or next {@link #park}. */
    void unpark(Thread thread);
}
