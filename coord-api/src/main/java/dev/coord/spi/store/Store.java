package dev.coord.spi.store;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A versioned key-value map with a log. It knows nothing of leases or queues, and a new mechanism never adds a method
 * here.
 *
 * <h2>Rules</h2>
 *
 * <ul>
 *   <li><b>atomic</b>: a commit's puts, deletes and events are stored together or not at all.
 *   <li><b>expected</b>: a commit applies only if each key that it expects is at that version, or absent.
 *   <li><b>window</b>: a commit applies only if the store's time, read once no other commit can come between, is in
 *       its window.
 *   <li><b>revision</b>: an empty store is at revision 0, and every applied commit, even an empty one, adds 1. A
 *       record's version is the revision that last put it, so a version never recurs.
 *   <li><b>batch</b>: the commits of a batch are judged in order, each against the state that those before it left.
 *   <li><b>snapshot</b>: a read sees one revision, no older than any commit that was acknowledged to any client before
 *       the read began.
 *   <li><b>keys</b>: keys are equal and ordered as their UTF-8 bytes are. Values come back exactly as they were put.
 *   <li><b>limits</b>: a commit past the {@linkplain #traits() declared limits} is invalid; nothing is cut.
 *   <li><b>log</b>: events are numbered from 1 without gaps, in the order of their commits.
 *   <li><b>clock</b>: time is in whole milliseconds, and is never lower than that of an applied commit, or than this
 *       instance has reported before.
 *   <li><b>durable</b>: a commit is acknowledged only once it is flushed.
 * </ul>
 *
 * <p>A store is safe for many threads, and stays usable when one of them is interrupted. A failure that certainly
 * changed nothing is a {@link NotAppliedException}.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
public interface Store extends AutoCloseable {
    /** Reads keys and ranges at one revision, with the time. */
    Snapshot read(Read read);

    /**
     * Judges each commit in order, and returns a result for each. A commit that is both in conflict and outside its
     * window is in conflict, and an invalid one is invalid whatever else holds.
     *
     * @throws NotAppliedException only if none of them was applied or can still be; when in doubt, return {@link
     *     CommitResult.Unknown}
     */
    List<CommitResult> commit(List<Commit> batch);

    /**
     * Returns the events after {@code afterSeq}, oldest first. A page may hold fewer than {@code limit}, but is empty
     * only if there are none. If the next event was trimmed, the page starts at the oldest that is kept.
     */
    EventPage events(long afterSeq, int limit);

    /** Forgets the events up to and including {@code throughSeq}, or all if there are fewer. Numbering goes on. */
    void trim(long throughSeq);

    /**
     * Fills an empty store, whole or not at all, keeping the image's revisions, numbers and times.
     *
     * @throws NotAppliedException if the store is past revision 0
     */
    void restore(StoreImage image);

    /** Returns what this store can do. The answer never changes. */
    default StoreTraits traits() {
        return StoreTraits.DEFAULT;
    }

    /**
     * Returns once the store is past {@code afterRevision}, or the timeout has run out. It may return sooner. This
     * default polls.
     */
    default void awaitChange(long afterRevision, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + Limits.timeoutNanos(timeout);
        long pauseNanos = TimeUnit.MILLISECONDS.toNanos(2);
        while (read(Read.NOTHING).revision() <= afterRevision && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.sleep(Math.min(pauseNanos, deadline - System.nanoTime()));
            pauseNanos = Math.min(pauseNanos * 2, TimeUnit.MILLISECONDS.toNanos(100));
        }
    }

    /** Frees what this instance holds, and leaves other clients of the same data alone. Closing twice is harmless. */
    @Override
    void close();
}
