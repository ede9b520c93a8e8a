package dev.coord.core.engine;

import static java.util.Objects.requireNonNull;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.Platform;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends the commits of concurrent threads to the store together, so that they share a flush. There is no thread for
 * this: one of the callers takes a turn, and then hands over to the oldest that still waits.
 */
final class CommitBatcher {
    private static final int LARGEST_BATCH = 256;
    private static final int MOST_YIELDS = 4;

    private static final class Pending {
        final Commit commit;
        final Signal doneOrTurn;

        @Nullable
        CommitResult result;

        @Nullable
        NotAppliedException failure;

        Pending(Commit commit, Signal doneOrTurn) {
            this.commit = commit;
            this.doneOrTurn = doneOrTurn;
        }
    }

    private final Store store;
    private final Platform platform;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private boolean sending;

    /** How many callers were here when the last batch ended. */
    private int crowd;

    CommitBatcher(Store store, Platform platform) {
        this.store = store;
        this.platform = platform;
    }

    CommitResult commit(Commit commit) {
        Pending mine = new Pending(commit, new Signal(platform));
        boolean first;
        synchronized (this) {
            waiting.add(mine);
            first = !sending;
            sending = true;
        }
        if (!first) {
            mine.doneOrTurn.awaitUninterruptibly(Limits.LONGEST);
        }
        if (mine.result == null && mine.failure == null) {
            takeTurn();
        }
        if (mine.failure != null) {
            throw mine.failure;
        }
        return requireNonNull(mine.result);
    }

    /**
     * The callers that were just answered often have another commit, and lack only a processor. Without this they would
     * miss each next batch, and every flush would serve half of them. It sets no timer, and a lone caller never yields.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
    private void makeWayForTheCrowd() {
        for (int i = 0; i < MOST_YIELDS && isAnyoneMissing(); i++) {
            Thread.yield();
        }
    }

    private synchronized boolean isAnyoneMissing() {
        return waiting.size() < crowd;
    }

    private void takeTurn() {
        makeWayForTheCrowd();
        List<Pending> batch = new ArrayList<>();
        synchronized (this) {
            while (batch.size() < LARGEST_BATCH && !waiting.isEmpty()) {
                batch.add(waiting.remove());
            }
        }
        // An interrupt that is meant for this caller must not fail the commits of the others.
        boolean interrupted = Thread.interrupted();
        String doubt = "The store gave no result.";
        try {
            List<CommitResult> results =
                    store.commit(batch.stream().map(pending -> pending.commit).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result = results.get(i);
            }
        } catch (NotAppliedException e) {
            batch.forEach(pending -> pending.failure = e);
        } catch (RuntimeException e) {
            doubt = e.toString();
        } finally {
            finish(batch, doubt);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void finish(List<Pending> batch, String doubt) {
        for (Pending pending : batch) {
            if (pending.result == null && pending.failure == null) {
                pending.result = new CommitResult.Unknown(doubt);
            }
        }
        // The next batch goes first, so that the store works while these callers wake.
        Pending next;
        synchronized (this) {
            crowd = batch.size() + waiting.size();
            next = waiting.peek();
            sending = next != null;
        }
        if (next != null) {
            next.doneOrTurn.raise();
        }
        batch.forEach(pending -> pending.doneOrTurn.raise());
    }
}
