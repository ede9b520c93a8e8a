package dev.coord.testkit;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Puts an unreliable network in front of any store. It is safe for many threads.
 *
 * <pre>{@code
 * FaultyStore store = new FaultyStore(FileStore.open(dir));
 * store.inject(FaultyStore.Mishap.LOSE_REPLY); // the next commit applies, and its caller is not told
 * }</pre>
 */
public final class FaultyStore extends ForwardingStore {
    /** What can befall a batch on its way. */
    public enum Mishap {
        /** Nothing does. */
        NONE,
        /** It fails before it is sent, and its caller is told so. */
        FAIL,
        /** It never arrives, and its outcome is unknown. */
        LOSE_REQUEST,
        /** It is judged, and its outcome is unknown. */
        LOSE_REPLY,
        /** Its outcome is unknown, and it is judged only at {@link FaultyStore#deliverLate()}. */
        ARRIVE_LATE
    }

    private final Deque<Mishap> script = new ArrayDeque<>();
    private final Deque<List<Commit>> late = new ArrayDeque<>();
    private final ConcurrentLinkedQueue<Runnable> interludes = new ConcurrentLinkedQueue<>();
    private Random random = new Random(0);
    private double rate;
    private int injected;
    private volatile boolean partitioned;

    /** Creates a store that behaves as {@code delegate} until it is told otherwise. */
    public FaultyStore(Store delegate) {
        super(delegate);
    }

    /** Gives each of the next batches a mishap, in order. */
    public synchronized void inject(Mishap... mishaps) {
        script.addAll(List.of(mishaps));
    }

    /** Gives this share of the batches, from 0 to 1, a mishap that the seed chooses. */
    public synchronized void injectAtRandom(long seed, double rate) {
        if (!(rate >= 0 && rate <= 1)) {
            throw new IllegalArgumentException("A rate is between 0 and 1, not " + rate);
        }
        random = new Random(seed);
        this.rate = rate;
    }

    /** Runs an action just before the next batch is sent, on its thread: to pause it, move the clock or let a rival in. */
    public void beforeNextCommit(Runnable action) {
        interludes.add(action);
    }

    /** Makes every call fail until {@link #heal()}. */
    public void partition() {
        partitioned = true;
    }

    /** Ends a partition. */
    public void heal() {
        partitioned = false;
    }

    /** Lets the late batches arrive, oldest first, and returns what became of their commits. */
    public synchronized List<CommitResult> deliverLate() {
        List<CommitResult> results = new ArrayList<>();
        while (!late.isEmpty()) {
            results.addAll(super.commit(late.removeFirst()));
        }
        return results;
    }

    /** Returns how many batches have had a mishap, so that a test can tell that its faults happened. */
    public synchronized int injected() {
        return injected;
    }

    @Override
    public List<CommitResult> commit(List<Commit> batch) {
        Runnable interlude = interludes.poll();
        if (interlude != null) {
            interlude.run();
        }
        requireReachable();
        Mishap mishap = befall(batch);
        return switch (mishap) {
            case NONE -> super.commit(batch);
            case FAIL -> throw unreachable();
            case LOSE_REPLY -> unknown(super.commit(batch).size());
            case LOSE_REQUEST, ARRIVE_LATE -> unknown(batch.size());
        };
    }

    @Override
    public Snapshot read(Read read) {
        requireReachable();
        return super.read(read);
    }

    @Override
    public EventPage events(long afterSeq, int limit) {
        requireReachable();
        return super.events(afterSeq, limit);
    }

    @Override
    public void trim(long throughSeq) {
        requireReachable();
        super.trim(throughSeq);
    }

    @Override
    public void restore(StoreImage image) {
        requireReachable();
        super.restore(image);
    }

    @Override
    public void awaitChange(long afterRevision, Duration timeout) throws InterruptedException {
        requireReachable();
        super.awaitChange(afterRevision, timeout);
    }

    private synchronized Mishap befall(List<Commit> batch) {
        Mishap mishap = script.poll();
        if (mishap == null) {
            Mishap[] all = Mishap.values();
            mishap = random.nextDouble() < rate ? all[1 + random.nextInt(all.length - 1)] : Mishap.NONE;
        }
        if (mishap == Mishap.ARRIVE_LATE) {
            late.add(List.copyOf(batch));
        }
        injected += mishap == Mishap.NONE ? 0 : 1;
        return mishap;
    }

    private void requireReachable() {
        if (partitioned) {
            throw unreachable();
        }
    }

    private static NotAppliedException unreachable() {
        return NotAppliedException.unavailable("The store cannot be reached (an injected fault).", "Try again.", null);
    }

    private static List<CommitResult> unknown(int commits) {
        return Collections.nCopies(commits, new CommitResult.Unknown("No reply came (an injected fault)."));
    }
}
