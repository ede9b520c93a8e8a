package dev.coord.spi;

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

    /** Returns 64 random bits, which no other process draws too. */
    long random();

    /** Starts a daemon thread. */
    Thread start(String name, Runnable body);

    /**
     * Blocks as {@link java.util.concurrent.locks.LockSupport#parkNanos(long)} does: until the time has passed, the
     * thread is unparked or interrupted, or for no reason.
     */
    void park(long nanos);

    /** Ends the thread's current or next {@link #park}. */
    void unpark(Thread thread);
}
