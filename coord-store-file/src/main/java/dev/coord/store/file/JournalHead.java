package dev.coord.store.file;

import dev.coord.NotAppliedException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Two numbers in memory that all processes share: how far the journal is flushed, and who holds its lock. */
final class JournalHead {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int FLUSHED = 0;
    private static final int HOLDER = 8;
    private static final int BYTES = 16;
    private static final long SHORTEST_PAUSE_NANOS = 100_000;
    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private final ByteBuffer shared;
    private final Set<Thread> waiters = ConcurrentHashMap.newKeySet();

    JournalHead(Path path) throws IOException {
        boolean interrupted = Thread.interrupted();
        try (FileChannel file =
                FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            if (file.size() <= BYTES) {
                // A real byte after the numbers claims the block now; a full disk would otherwise fault a later store.
                file.write(ByteBuffer.allocate(1), BYTES);
            }
            shared = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        } catch (ClosedByInterruptException e) {
            throw NotAppliedException.interrupted("opening " + path);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the {@linkplain JournalPosition#position() position} before which every frame is on the disk. */
    long flushed() {
        return (long) LONGS.getVolatile(shared, FLUSHED);
    }

    /** Moves the head forward, unless another flush has taken it further. */
    void raise(long position) {
        long seen = flushed();
        while (seen < position && !LONGS.compareAndSet(shared, FLUSHED, seen, position)) {
            seen = flushed();
        }
        wake();
    }

    /** Moves the head to the journal's true end, even backwards. The caller holds the lock, and has flushed. */
    void reset(long position) {
        LONGS.setVolatile(shared, FLUSHED, position);
        wake();
    }

    long holder() {
        return (long) LONGS.getVolatile(shared, HOLDER);
    }

    void setHolder(long pid) {
        LONGS.setVolatile(shared, HOLDER, pid);
    }

    /**
     * Waits until the head is no longer at a position, for at most {@code nanos}. This process wakes its own waiters.
     * Another cannot, so they look again after an eighth of the time that they have been idle.
     */
    void awaitMove(long position, long idleSince, long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        waiters.add(Thread.currentThread());
        try {
            for (long now = System.nanoTime(); flushed() == position && deadline - now > 0; now = System.nanoTime()) {
                long pause = Math.max(SHORTEST_PAUSE_NANOS, Math.min((now - idleSince) / 8, LONGEST_PAUSE_NANOS));
                LockSupport.parkNanos(Math.min(pause, deadline - now));
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } finally {
            waiters.remove(Thread.currentThread());
        }
    }

    private void wake() {
        for (Thread waiter : waiters) {
            LockSupport.unpark(waiter);
        }
    }
}
