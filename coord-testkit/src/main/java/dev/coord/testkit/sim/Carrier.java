package dev.coord.testkit.sim;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The real thread under a {@link Fiber}. Starting one costs more than a whole run, so an idle one waits a moment for the
 * next run. None serves two fibers of one run, since code may keep a {@link Thread} after its fiber has ended.
 */
final class Carrier extends Thread {
    private static final Deque<Carrier> IDLE = new ConcurrentLinkedDeque<>();
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final boolean reusable;
    private volatile @Nullable Fiber fiber;

    private Carrier(boolean reusable) {
        super("coord-simulation");
        this.reusable = reusable;
        setDaemon(true);
    }

    /** Returns a thread for a fiber, which it runs when the fiber is first given its turn. */
    static Carrier take(boolean reusable) {
        Carrier idle = reusable ? IDLE.pollFirst() : null;
        return idle != null ? idle : new Carrier(reusable);
    }

    void carry(Fiber next) {
        fiber = next;
        if (getState() == State.NEW) {
            start();
        }
    }

    /** Lets another run have this thread. Its fiber has ended, or never began. */
    void release() {
        fiber = null;
        IDLE.addFirst(this);
    }

    @Nullable
    Fiber fiber() {
        return fiber;
    }

    @Override
    public void run() {
        while (true) {
            Fiber next = fiber;
            if (next != null && next.takeTurn()) {
                next.run();
                Thread.interrupted();
                if (!reusable) {
                    return;
                }
            } else if (next != null && next.scheduler.isAbandoned()) {
                return;
            } else {
                long since = System.nanoTime();
                LockSupport.parkNanos(IDLE_NANOS);
                if (System.nanoTime() - since >= IDLE_NANOS && (reusable ? IDLE.remove(this) : fiber == null)) {
                    return;
                }
            }
        }
    }

    /** An interrupt from another fiber is an event of the simulation, and reaches the thread with its next turn. */
    @Override
    public void interrupt() {
        Fiber carried = fiber;
        if (Thread.currentThread().equals(this) || (carried != null && carried.scheduler.isAbandoned())) {
            super.interrupt();
        } else if (carried != null) {
            carried.interrupted = true;
            carried.scheduler.unpark(carried);
        }
    }

    @Override
    public boolean isInterrupted() {
        Fiber carried = fiber;
        return super.isInterrupted() || (carried != null && carried.interrupted);
    }
}
