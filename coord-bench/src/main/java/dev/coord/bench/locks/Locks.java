package dev.coord.bench.locks;

/** What the contenders have in common. */
interface Locks {
    /** Waits for the lock, and returns its release. */
    AutoCloseable acquire(String key) throws Exception;
}
