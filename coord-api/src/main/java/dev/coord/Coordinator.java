package dev.coord;

/**
 * Coordination over one store. It is safe for many threads, needs no daemon, and starts a thread only to wait or to
 * renew.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Coordinator extends AutoCloseable {
    /** Returns the mechanisms as this agent uses them. The name labels grants and events; only a token proves anything. */
    Agent agent(String name);

    /** Ends this coordinator's threads and closes its store. Grants that are still held run until they expire. */
    @Override
    void close();
}
