package dev.coord.queue;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;

/** What became of an entry. */
public sealed interface Fate {
    /** It is on the target, as {@code commit}. */
    record Landed(QueueEntry entry, CommitId commit) implements Fate {}

    /** It will not land as it is. */
    record Rejected(QueueEntry entry, Rejection rejection) implements Fate {}

    /** It was taken out of the queue, or replaced by a later submission. */
    record Withdrawn(QueueEntry entry) implements Fate {}

    /** The wait ran out. The entry is still open, and may yet land. */
    record Unknown(QueueEntry entry) implements Fate {}

    /** Returns the fate of an entry as it stands. */
    static Fate of(QueueEntry entry) {
        return switch (entry.state()) {
            case LANDED -> new Landed(entry, requireNonNull(entry.landedCommit()));
            case REJECTED -> new Rejected(entry, requireNonNull(entry.rejection()));
            case WITHDRAWN -> new Withdrawn(entry);
            case QUEUED, CHECKING, LANDING -> new Unknown(entry);
        };
    }

    /** Returns the entry as it was last read. */
    QueueEntry entry();

    /** Returns whether it is known to have landed. */
    default boolean hasLanded() {
        return this instanceof Landed;
    }
}
