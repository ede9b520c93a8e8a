package dev.coord.testkit;

import dev.coord.spi.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The JVM's threads, on a time that a {@link ManualClock} can push ahead. */
final class AdvancingPlatform implements Platform {
    private final Platform system = Platform.system();
    private final AtomicLong aheadNanos = new AtomicLong();
    private final Set<Thread> parked = ConcurrentHashMap.newKeySet();

    /** How far ahead the time was when each thread last woke, so that an advance just before a park still ends it. */
    @SuppressWarnings("ThreadLocalUsage") // Each platform has its own time.
    private final ThreadLocal<Long> aheadAtLastPark = ThreadLocal.withInitial(() -> 0L);

    private final Instant start;
    private final long startNanos = system.nanoTime();
    private final AtomicLong wallShiftNanos = new AtomicLong();

    AdvancingPlatform(Instant start) {
        this.start = start;
    }

    void advance(Duration time) {
        aheadNanos.addAndGet(time.toNanos());
        parked.forEach(system::unpark);
    }

    /** Moves the wall clock alone, and wakes nobody, as a machine does not. */
    void shiftWallTime(Duration time) {
        wallShiftNanos.addAndGet(time.toNanos());
    }

    @Override
    public Instant wallTime() {
        return start.plusNanos(nanoTime() - startNanos + wallShiftNanos.get());
    }

    @Override
    public long nanoTime() {
        return system.nanoTime() + aheadNanos.get();
    }

    @Override
    public long random() {
        return system.random();
    }

    @Override
    public Thread start(String name, Runnable body) {
        return system.start(name, body);
    }

    @Override
    public void park(long nanos) {
        parked.add(Thread.currentThread());
        try {
            if (aheadAtLastPark.get() == aheadNanos.get()) {
                system.park(nanos);
            }
        } finally {
            parked.remove(Thread.currentThread());
            aheadAtLastPark.set(aheadNanos.get());
        }
    }

    @Override
    public void unpark(Thread thread) {
        system.unpark(thread);
    }
}
