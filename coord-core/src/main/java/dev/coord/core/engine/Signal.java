package dev.coord.core.engine;

import dev.coord.NotAppliedException;
import dev.coord.spi.Platform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A one-time latch that blocks through the {@link Platform}. */
public final class Signal {
    private final Platform platform;
    private final List<Thread> waiting = new ArrayList<>(1);
    private volatile boolean raised;

    public Signal(Platform platform) {
        this.platform = platform;
    }

    /** Releases every present and future waiter. */
    public void raise() {
        List<Thread> toWake;
        synchronized (this) {
            raised = true;
            toWake = List.copyOf(waiting);
        }
        toWake.forEach(platform::unpark);
    }

    /** Returns whether it was raised. */
    public boolean isRaised() {
        return raised;
    }

    /**
     * Returns whether it was raised before the timeout ran out.
     *
     * @throws NotAppliedException if the thread is interrupted; the flag stays set
     */
    public boolean await(Duration timeout) {
        return await(Deadline.after(timeout, platform));
    }

    boolean await(Deadline deadline) {
        if (!block(deadline) && Thread.currentThread().isInterrupted()) {
            throw NotAppliedException.interrupted("waiting");
        }
        return raised;
    }

    /** Does what {@link #await} does, but keeps an interrupt for later. */
    public boolean awaitUninterruptibly(Duration timeout) {
        Deadline deadline = Deadline.after(timeout, platform);
        boolean interrupted = false;
        while (!block(deadline) && Thread.interrupted()) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return raised;
    }

    private boolean block(Deadline deadline) {
        Thread thread = Thread.currentThread();
        synchronized (this) {
            waiting.add(thread);
        }
        while (!raised && !deadline.hasPassed() && !thread.isInterrupted()) {
            platform.park(deadline.remaining().toNanos());
        }
        synchronized (this) {
            waiting.remove(thread);
        }
        return raised;
    }
}
