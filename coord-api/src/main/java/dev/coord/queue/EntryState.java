package dev.coord.queue;

/** Where an entry is on its way to the target. */
public enum EntryState {
    /** It waits for its turn, or for what {@link QueueEntry#waitingFor()} names. */
    QUEUED,
    /** It is part of a candidate that is being checked. */
    CHECKING,
    /** The merger is moving the target. It is too late to withdraw it or to revoke an approval. */
    LANDING,
    /** It is on the target. */
    LANDED,
    /** It will not land; {@link QueueEntry#rejection()} says why. */
    REJECTED,
    /** It was taken out of the queue, or replaced by a later submission. */
    WITHDRAWN;

    /** Returns whether the entry may still land. */
    public boolean isOpen() {
        return this == QUEUED || this == CHECKING || this == LANDING;
    }
}
