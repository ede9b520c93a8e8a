package dev.coord.queue;

import dev.coord.lease.Grant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One target's queue, at one instant.
 *
 * @param entries the open entries in the order of their turn, then the last 100 finished, newest first
 * @param merger the live merger's grant
 * @param paused why the queue is paused
 * @param redTarget how the target fails its own checks, if it was found to
 * @param flakes for each check, how often it has both failed and passed on one commit
 * @param finishedLeftOut how many entries finished before those that are listed
 */
public record QueueStatus(
        String target,
        List<QueueEntry> entries,
        @Nullable Grant merger,
        @Nullable String paused,
        @Nullable String redTarget,
        Map<String, Integer> flakes,
        long finishedLeftOut) {
    public QueueStatus {
        entries = List.copyOf(entries);
        flakes = Collections.unmodifiableMap(new TreeMap<>(flakes));
    }

    /** Makes a status that leaves no entry out. */
    public QueueStatus(
            String target,
            List<QueueEntry> entries,
            @Nullable Grant merger,
            @Nullable String paused,
            @Nullable String redTarget,
            Map<String, Integer> flakes) {
        this(target, entries, merger, paused, redTarget, flakes, 0);
    }

    /** Returns the entries that may still land. */
    public List<QueueEntry> open() {
        return entries.stream().filter(entry -> entry.state().isOpen()).toList();
    }
}
