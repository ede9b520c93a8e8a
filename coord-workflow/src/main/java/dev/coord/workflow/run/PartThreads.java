package dev.coord.workflow.run;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.core.engine.Background;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Does work on a few threads, and stops all of them at the first fault or when the run is lost. */
final class PartThreads {
    private final Engine engine;
    private final AtomicReference<RuntimeException> fault = new AtomicReference<>();
    private volatile Signal over;

    PartThreads(Engine engine) {
        this.engine = engine;
        this.over = new Signal(engine.platform());
    }

    /** Returns once all the work is done, which is begun in order. Whatever it throws, the threads have been stopped. */
    void run(List<Runnable> work, int limit) {
        Signal signal = new Signal(engine.platform());
        over = signal;
        rethrow();
        Queue<Runnable> rest = new ConcurrentLinkedQueue<>(work);
        AtomicInteger unfinished = new AtomicInteger(work.size());
        List<Background.Job> jobs = new ArrayList<>();
        try {
            while (jobs.size() < Math.min(limit, work.size())) {
                jobs.add(engine.background().start("coord-workflow", () -> serve(rest, unfinished, signal)));
            }
            signal.await(Limits.LONGEST);
        } finally {
            rest.clear();
            if (unfinished.get() > 0) {
                jobs.forEach(Background.Job::cancel);
                jobs.forEach(Background.Job::stop);
            }
        }
        rethrow();
    }

    /** Stops the present work and any later, since the run is no longer this runner's. */
    void abandon(Refusal why) {
        try {
            Outcome.refused(why).orElseThrow();
        } catch (RefusedException e) {
            fail(e);
        }
    }

    private void serve(Queue<Runnable> rest, AtomicInteger unfinished, Signal signal) {
        try {
            for (Runnable next = rest.poll(); next != null; next = rest.poll()) {
                next.run();
                if (unfinished.decrementAndGet() == 0) {
                    signal.raise();
                }
            }
        } catch (RuntimeException e) {
            fail(e);
        } catch (Error e) {
            fail(new IllegalStateException(e));
            throw e;
        }
    }

    private void fail(RuntimeException cause) {
        fault.compareAndSet(null, cause);
        over.raise();
    }

    private void rethrow() {
        RuntimeException cause = fault.get();
        if (cause != null) {
            throw cause;
        }
    }
}
