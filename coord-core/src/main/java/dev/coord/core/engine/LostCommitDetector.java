package dev.coord.core.engine;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Remedy;
import dev.coord.spi.Platform;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices a store that has lost commits, as after a failover to a lagging standby or a restore from a backup, and stops
 * this client for good. Such a store issues its tokens and versions again.
 *
 * <p>A revision lower than one that was seen proves the loss. The store may have caught up with other commits, so
 * whenever it could have been replaced unnoticed, the next commit first looks for this client's last {@link KnownCommit}.
 */
final class LostCommitDetector {
    /** No store is replaced faster than this without failing a call. */
    private static final long QUIET_NANOS = Duration.ofMillis(400).toNanos();

    private static final long BETWEEN_SAVES_NANOS = Duration.ofSeconds(1).toNanos();

    private final Store store;
    private final Platform time;
    private final KnownCommit.Memory memory;
    private volatile boolean started;
    private volatile long highestRevision;
    private volatile @Nullable String loss;
    private @Nullable KnownCommit landmark;
    private @Nullable KnownCommit saved;
    private long savedNanos;
    private long confirmedNanos;
    private long doubts;
    private long doubtsSettled;

    LostCommitDetector(Store store, Platform time, KnownCommit.Memory memory) {
        this.store = store;
        this.time = time;
        this.memory = memory;
    }

    /** Throws if commits were lost. Otherwise returns the revision that the answer to a call made now must reach. */
    long beforeCall() {
        if (!started) {
            memory.recall().ifPresent(this::confirmRecalled);
            started = true;
        }
        requireWhole();
        return highestRevision;
    }

    long beforeCommit() {
        long floor = beforeCall();
        KnownCommit last;
        long doubtsNow;
        long now = time.nanoTime();
        synchronized (this) {
            doubtsNow = doubts;
            last = doubts > doubtsSettled || now - confirmedNanos >= QUIET_NANOS ? landmark : null;
        }
        if (last != null) {
            if (!isInLog(last)) {
                lose(last.revision());
                requireWhole();
            }
            synchronized (this) {
                doubtsSettled = Math.max(doubtsSettled, doubtsNow);
                confirmedNanos = now;
            }
        }
        return floor;
    }

    void afterRead(long floor, Snapshot snapshot) {
        if (snapshot.revision() < floor) {
            lose(floor);
        }
        requireWhole();
        reached(snapshot.revision());
    }

    /** Returns the result, or an unknown one if the commit went to a store that had lost others. */
    CommitResult afterCommit(long floor, long askedNanos, Commit commit, CommitResult result) {
        if (result instanceof CommitResult.Unknown) {
            doubt();
        } else if (result instanceof CommitResult.Applied applied) {
            if (applied.revision() <= floor) {
                lose(floor);
                return new CommitResult.Unknown("The store has lost commits.");
            }
            reached(applied.revision());
            if (!commit.events().isEmpty()) {
                long first = applied.lastSeq() - commit.events().size() + 1;
                advance(
                        new KnownCommit(
                                applied.revision(),
                                first,
                                commit.events().get(0).hashCode()),
                        askedNanos);
            }
        }
        return result;
    }

    /** Has the next commit look for the landmark. */
    synchronized void doubt() {
        doubts++;
    }

    /** Returns the fault that every call now gets, if commits were lost. */
    Optional<NotAppliedException> fault() {
        return Optional.ofNullable(loss)
                .map(why -> NotAppliedException.of(
                        ErrorCode.DAMAGED,
                        why,
                        Remedy.of("Stop every process that uses it, and recover it", "store recover")
                                .with("above", highestRevision),
                        null));
    }

    /** Hands the landmark to the memory, if it is new. */
    void save() {
        KnownCommit unsaved;
        synchronized (this) {
            unsaved = landmark == null || landmark.equals(saved) ? null : landmark;
            saved = landmark;
            savedNanos = time.nanoTime();
        }
        if (unsaved != null) {
            memory.keep(unsaved);
        }
    }

    /** An empty store is a new start, and a recovery has made up for what was lost before it. */
    private void confirmRecalled(KnownCommit recalled) {
        Snapshot snapshot = store.read(Read.of(StoreFormat.ROW.key()));
        long recovered = snapshot.get(StoreFormat.ROW.key())
                .map(StoreFormat::of)
                .map(StoreFormat::recoveredThrough)
                .orElse(0L);
        if (snapshot.revision() == 0 || recalled.revision() <= recovered) {
            memory.forget();
        } else if (snapshot.revision() < recalled.revision() || !isInLog(recalled)) {
            lose(recalled.revision());
        } else {
            synchronized (this) {
                if (landmark == null) {
                    landmark = recalled;
                    saved = recalled;
                    confirmedNanos = time.nanoTime();
                    savedNanos = confirmedNanos - BETWEEN_SAVES_NANOS;
                }
            }
        }
    }

    private boolean isInLog(KnownCommit wanted) {
        EventPage page = store.events(wanted.seq() - 1, 1);
        return page.trimmedThrough() >= wanted.seq() || page.events().stream().anyMatch(wanted::is);
    }

    private void advance(KnownCommit made, long askedNanos) {
        boolean due;
        synchronized (this) {
            if (landmark == null || landmark.revision() < made.revision()) {
                landmark = made;
                confirmedNanos = askedNanos;
            }
            due = saved == null || askedNanos - savedNanos >= BETWEEN_SAVES_NANOS;
        }
        if (due) {
            save();
        }
    }

    private synchronized void reached(long revision) {
        highestRevision = Math.max(highestRevision, revision);
    }

    private void lose(long revision) {
        reached(revision);
        loss = "The store has lost commits: it no longer has revision " + revision + " as it was seen from here."
                + " It has failed over to a standby that lagged, or was restored from a backup, and its tokens are not safe.";
    }

    private void requireWhole() {
        if (loss != null) {
            throw fault().orElseThrow();
        }
    }
}
