package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.core.engine.Tx;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import java.util.Optional;

/** What other mechanisms may know of an entry. An open one is {@code QUEUED}, whatever the merger is doing with it. */
public record EntryFacts(CommitId commit, EntryState state) {
    /** Returns the facts of an entry that is open or was lately finished. */
    public static Optional<EntryFacts> find(Tx tx, EntryId id) {
        return new QueueTables(tx)
                .find(id)
                .map(entry -> new EntryFacts(
                        entry.commit(),
                        entry.ending() == null
                                ? EntryState.QUEUED
                                : entry.ending().state()));
    }
}
