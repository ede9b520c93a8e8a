package dev.coord.watch;

import java.time.Instant;
import java.util.List;

/**
 * What one sweep did.
 *
 * @param raised the alerts that it put in the outbox
 * @param delivered how many alerts left the outbox, since every receiver has them
 * @param trimmed how many events it removed from the log
 * @param problems what it could not do, and the next sweep tries again
 */
public record Sweep(
        Instant at,
        List<Alert> raised,
        int delivered,
        List<ArchivedDay> archived,
        long trimmed,
        List<String> problems) {
    public Sweep {
        raised = List.copyOf(raised);
        archived = List.copyOf(archived);
        problems = List.copyOf(problems);
    }
}
