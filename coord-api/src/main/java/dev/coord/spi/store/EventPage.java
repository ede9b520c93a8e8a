package dev.coord.spi.store;

import java.util.List;

/**
 * A run of consecutive events.
 *
 * @param trimmedThrough the number of the newest event that was trimmed, or 0
 * @param lastSeq the number of the newest event, trimmed or not
 */
public record EventPage(List<StoredEvent> events, long trimmedThrough, long lastSeq) {
    public EventPage {
        events = List.copyOf(events);
    }
}
