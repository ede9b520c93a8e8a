package dev.coord.core.engine;

import dev.coord.spi.Platform;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs actions later. Each runs on a thread of its own, so that one that is stuck in the store delays no other. */
public final class Timers {
    private final Platform platform;
    private final Background background;
    private final long originNanos;
    private final TreeSet<Timer> timers = new TreeSet<>(
            Comparator.<Timer>comparingLong(timer -> timer.dueNanos).thenComparingLong(timer -> timer.number));
    private long count;
    private @Nullable Signal sleeper;
    private long sleepsUntilNanos;

    Timers(Platform platform, Background background) {
        this.platform = platform;
        this.background = background;
        this.originNanos = platform.nanoTime();
    }

    /** An action that is still to run. */
    public final class Timer {
        private final long dueNanos;
        private final long number;
        private final Runnable action;

        private Timer(long dueNanos, long number, Runnable action) {
            this.dueNanos = dueNanos;
            this.number = number;
            this.action = action;
        }

        /** Drops the action, unless it has already started. */
        public void cancel() {
            synchronized (Timers.this) {
                timers.remove(this);
            }
        }
    }

    /** Runs {@code action} at a deadline of the {@link StoreClock}, unless the coordinator closes first. */
    public Timer schedule(Deadline due, Runnable action) {
        Timer timer;
        Signal toWake;
        boolean start;
        synchronized (this) {
            timer = new Timer(due.nanos() - originNanos, count++, action);
            timers.add(timer);
            start = sleeper == null;
            toWake = timer.dueNanos < sleepsUntilNanos ? sleeper : null;
            if (start) {
                sleeper = new Signal(platform);
            }
        }
        if (start) {
            background.start("coord-timers", this::run);
        } else if (toWake != null) {
            toWake.raise();
        }
        return timer;
    }

    private void run() {
        while (true) {
            Signal signal = new Signal(platform);
            Timer first;
            boolean due;
            synchronized (this) {
                if (timers.isEmpty()) {
                    sleeper = null;
                    return;
                }
                first = timers.first();
                due = first.dueNanos <= now() && timers.remove(first);
                sleeper = signal;
                sleepsUntilNanos = first.dueNanos;
            }
            if (due) {
                background.start("coord-timer", first.action);
            } else {
                signal.await(new Deadline(originNanos + first.dueNanos, platform));
            }
        }
    }

    private long now() {
        return platform.nanoTime() - originNanos;
    }
}
