package dev.coord.watch;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams that went silent together.
 *
 * @param host absent for a stream with no known host, which has an incident to itself
 * @param trippedAt when the watchdog found the first of them overdue
 * @param openedAt when it paged
 * @param escalatedAt when it had gone unacknowledged for too long
 * @param issue the address of its issue, once the tracker has one
 */
public record Incident(
        IncidentId id,
        @Nullable String host,
        List<String> streams,
        State state,
        Instant trippedAt,
        Instant openedAt,
        @Nullable String acknowledgedBy,
        @Nullable Instant escalatedAt,
        @Nullable String issue,
        @Nullable Instant closedAt) {
    public Incident {
        streams = List.copyOf(streams);
    }

    /** Where an incident stands. */
    public enum State {
        /** Nobody has answered its page. */
        OPEN,
        /** Somebody is on it, so it does not escalate. */
        ACKNOWLEDGED,
        /** Each of its streams has recovered, or is no longer expected. */
        CLOSED
    }
}
