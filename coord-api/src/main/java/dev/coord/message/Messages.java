package dev.coord.message;

import java.time.Duration;
import java.util.List;

/**
 * One agent's messages. Reading a message does not consume it: it stays, through crashes, until it is acknowledged.
 * Agents need not exist to be written to.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Messages {
    /** Sends a message. Its reader is told if any of the assumptions has stopped holding. */
    Message send(String to, String body, Assumption... assumed);

    /** Returns the oldest hundred of the messages that this agent has not acknowledged. */
    default List<Message> inbox() {
        return await(Duration.ZERO);
    }

    /** Returns the {@link #inbox()} as soon as it has a message, or empty when the timeout runs out. */
    List<Message> await(Duration timeout);

    /** Acknowledges a message, and returns whether it was still in the inbox. */
    boolean acknowledge(MessageId message);
}
