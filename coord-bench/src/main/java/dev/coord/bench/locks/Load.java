package dev.coord.bench.locks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * What threads did that each took and released a lock, over and over.
 *
 * @param handOffMillis the median time from the start of a release to the next grant of that key
 */
record Load(double cyclesPerSecond, double p99WaitMillis, double handOffMillis, int fewestGrants, int mostGrants) {

    private record Turn(long waitNanos, long handOffNanos) {}

    private static final class Guarded {
        final AtomicBoolean held = new AtomicBoolean();
        volatile long releasedAt = System.nanoTime();
    }

    /** Runs a thread for each key; a key that is given twice is fought over. It fails if two threads hold one key. */
    static Load run(Locks locks, List<String> keys, Duration hold, Duration length) throws Exception {
        Map<String, Guarded> guarded = new HashMap<>();
        long start = System.nanoTime();
        List<Callable<List<Turn>>> work = new ArrayList<>();
        for (String key : keys) {
            Guarded resource = guarded.computeIfAbsent(key, unused -> new Guarded());
            work.add(() -> {
                List<Turn> turns = new ArrayList<>();
                do {
                    turns.add(turn(locks, key, resource, hold));
                } while (System.nanoTime() - start < length.toNanos());
                return turns;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<List<Turn>> byThread = new ArrayList<>();
            for (Future<List<Turn>> done : threads.invokeAll(work)) {
                byThread.add(done.get());
            }
            return of(byThread, System.nanoTime() - start);
        } finally {
            threads.shutdown();
        }
    }

    private static Turn turn(Locks locks, String key, Guarded resource, Duration hold) throws Exception {
        long asked = System.nanoTime();
        try (AutoCloseable lock = locks.acquire(key)) {
            long granted = System.nanoTime();
            if (resource.held.getAndSet(true)) {
                throw new IllegalStateException("Two threads hold " + key);
            }
            Turn turn = new Turn(granted - asked, granted - resource.releasedAt);
            LockSupport.parkNanos(hold.toNanos());
            resource.held.set(false);
            resource.releasedAt = System.nanoTime();
            return turn;
        }
    }

    private static Load of(List<List<Turn>> byThread, long nanos) {
        long[] waits = byThread.stream()
                .flatMap(List::stream)
                .mapToLong(Turn::waitNanos)
                .sorted()
                .toArray();
        long[] handOffs = byThread.stream()
                .flatMap(List::stream)
                .mapToLong(Turn::handOffNanos)
                .sorted()
                .toArray();
        List<Integer> grants = byThread.stream().map(List::size).toList();
        return new Load(
                waits.length * 1e9 / (double) nanos,
                (double) waits[waits.length * 99 / 100] / 1e6,
                (double) handOffs[handOffs.length / 2] / 1e6,
                Collections.min(grants),
                Collections.max(grants));
    }
}
