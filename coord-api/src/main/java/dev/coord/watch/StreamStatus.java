package dev.coord.watch;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stream as it stands.
 *
 * @param maxSilence absent if the stream is not expected
 * @param lastTickAt absent if it never reported
 * @param note that of its last heartbeat
 * @param ticks all its heartbeats, the {@code failures} among them
 * @param streak its good ticks in a row; a failure ends it, and so does a silence past the limit
 */
public record StreamStatus(
        String stream,
        @Nullable String host,
        State state,
        @Nullable Duration maxSilence,
        @Nullable Instant lastTickAt,
        @Nullable String note,
        long ticks,
        long failures,
        long streak) {

    /** How a stream is doing. */
    public enum State {
        /** Its last tick was good, and it is not overdue. */
        OK,
        /** Its last tick failed, and it is not overdue. */
        FAILING,
        /** It has never reported, and is not overdue yet. */
        AWAITED,
        /** It is overdue, and no watchdog has declared it down yet. */
        SILENT,
        /** It stayed silent through every re-probe. */
        DOWN
    }
}
