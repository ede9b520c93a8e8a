package dev.coord.event;

import java.util.Optional;

/**
 * A listener that follows the log.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Subscription extends AutoCloseable {
    /** Returns the cursor from which a later subscription would miss nothing. */
    long cursor();

    /** Returns what ended the subscription, if it was a trimmed cursor, a damaged store or the listener's exception. */
    Optional<RuntimeException> failure();

    /** Stops the listener, and waits for a call to it that is under way. */
    @Override
    void close();
}
