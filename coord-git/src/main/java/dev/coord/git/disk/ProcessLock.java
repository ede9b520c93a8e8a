package dev.coord.git.disk;

import dev.coord.Durations;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock among the threads and processes of one machine, which the system frees if its holder dies. Not reentrant. */
public final class ProcessLock implements AutoCloseable {
    /** Closing any descriptor of a file drops this process's lock on it, so only one thread may have the file open. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    /** Waiters poll, and many that poll fast would take the processor from the holder. */
    private static final long LONGEST_PAUSE_MILLIS = 32;

    private final Path file;
    private final FileChannel channel;

    private ProcessLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /**
     * Takes the lock on a file, which is created if need be.
     *
     * @throws NotAppliedException if the wait runs out or is interrupted
     */
    public static ProcessLock acquire(Path file, Duration timeout) {
        long deadline = System.nanoTime() + Limits.timeoutNanos(timeout);
        for (long pauseMillis = 2; ; pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS)) {
            Optional<ProcessLock> lock = tryAcquire(file);
            if (lock.isPresent()) {
                return lock.get();
            }
            if (deadline - System.nanoTime() <= 0) {
                throw NotAppliedException.unavailable(
                        "The lock " + file + " was not free within " + Durations.format(timeout) + ".",
                        "Look for a stopped coord process, and resume or end it.",
                        null);
            }
            try {
                Thread.sleep(pauseMillis);
            } catch (InterruptedException e) {
                throw NotAppliedException.interrupted("waiting for the lock " + file);
            }
        }
    }

    /** Takes the lock if it is free. */
    public static Optional<ProcessLock> tryAcquire(Path file) {
        try {
            Path directory = Files.createDirectories(
                    Objects.requireNonNull(file.toAbsolutePath().getParent()));
            Path real = directory.toRealPath().resolve(file.getFileName());
            return OPEN.add(real) ? lock(real) : Optional.empty();
        } catch (IOException e) {
            throw NotAppliedException.unavailable("Cannot lock " + file + ": " + e, "Check that it can be written.", e);
        }
    }

    private static Optional<ProcessLock> lock(Path file) throws IOException {
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            locked = channel.tryLock() != null;
            return locked ? Optional.of(new ProcessLock(file, channel)) : Optional.empty();
        } finally {
            if (!locked) {
                free(file, channel);
            }
        }
    }

    private static void free(Path file, @Nullable FileChannel channel) {
        try (channel) {
            // Closing the channel frees the lock.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPEN.remove(file);
        }
    }

    @Override
    public synchronized void close() {
        if (channel.isOpen()) {
            free(file, channel);
        }
    }
}
