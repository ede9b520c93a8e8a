package dev.coord.store.file;

import dev.coord.NotAppliedException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lock on a directory's journal, with its {@link JournalHead}. A JVM has one for each directory, however many stores use
 * it, since POSIX drops a process's lock on a file when the process closes any descriptor of that file.
 */
final class JournalLock implements Closeable {
    private static final Map<Object, JournalLock> OPEN = new HashMap<>();
    private static final long FIRST_PAUSE_NANOS = 20_000;
    private static final long LONGEST_PAUSE_NANOS = 2_000_000;

    private final Path path;
    private final Object identity;
    private final JournalHead head;
    private final AsynchronousFileChannel channel;
    private final ReentrantLock inProcess = new ReentrantLock();
    private int users;

    private JournalLock(Path path, Object identity) throws IOException {
        this.path = path;
        this.identity = identity;
        head = new JournalHead(path.resolveSibling("journal.head"));
        channel = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE);
    }

    static JournalLock open(Path directory) throws IOException {
        Path path = directory.resolve("journal.lock");
        synchronized (OPEN) {
            if (!Files.exists(path)) {
                try {
                    Files.createFile(path);
                } catch (FileAlreadyExistsException e) {
                    // Another process made it first.
                }
            }
            Object identity = identityOf(path);
            JournalLock lock = OPEN.get(identity);
            if (lock == null) {
                lock = new JournalLock(path, identity);
                OPEN.put(identity, lock);
            }
            lock.users++;
            return lock;
        }
    }

    JournalHead head() {
        return head;
    }

    /** Takes the lock, waiting until {@link System#nanoTime()} reaches the deadline. Closing the result lets go. */
    Closeable take(long deadline) throws IOException {
        enter(inProcess, deadline);
        try {
            FileLock held = takeFromOs(deadline);
            head.setHolder(ProcessHandle.current().pid());
            return () -> {
                try (held) {
                    head.setHolder(0);
                } finally {
                    inProcess.unlock();
                }
            };
        } catch (IOException | RuntimeException | Error e) {
            inProcess.unlock();
            throw e;
        }
    }

    /** Takes a lock behind which threads queue for this one. An interrupt stops a wait, and nothing else. */
    void enter(ReentrantLock queue, long deadline) {
        try {
            if (!queue.tryLock() && !queue.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw timedOut();
            }
        } catch (InterruptedException e) {
            throw NotAppliedException.interrupted("waiting for " + path);
        }
    }

    /** Refuses to go on in files that newer processes no longer share, as after the directory was deleted. */
    void requireInPlace(Path directory) throws IOException {
        try {
            if (identityOf(directory.resolve(path.getFileName())).equals(identity)) {
                return;
            }
        } catch (NoSuchFileException e) {
            // Gone is as bad as replaced.
        }
        throw NotAppliedException.unavailable(
                "The store in " + directory + " was removed or replaced while it was open.", "Open it again.", null);
    }

    @Override
    public void close() throws IOException {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(identity);
                channel.close();
            }
        }
    }

    /** Polls, since the OS's own wait has no timeout. The lock is held for microseconds, so the first try mostly wins. */
    private FileLock takeFromOs(long deadline) throws IOException {
        for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_NANOS)) {
            try {
                FileLock held = channel.tryLock();
                if (held != null) {
                    return held;
                }
            } catch (OverlappingFileLockException e) {
                // A copy of this class in another class loader has it.
            }
            if (Thread.currentThread().isInterrupted()) {
                throw NotAppliedException.interrupted("waiting for " + path);
            }
            if (deadline - System.nanoTime() <= 0) {
                throw timedOut();
            }
            LockSupport.parkNanos(pause);
        }
    }

    private NotAppliedException timedOut() {
        long pid = head.holder();
        return pid == 0
                ? NotAppliedException.unavailable(
                        "Timed out waiting for the lock " + path + ".",
                        "Look for a stopped process that has the file open, or for a stalled disk.",
                        null)
                : NotAppliedException.unavailable(
                        "Timed out waiting for the lock " + path + ", which process " + pid + " holds.",
                        "If that process is stopped, resume it with: kill -CONT " + pid + ". Ending it is safe too.",
                        null);
    }

    private static Object identityOf(Path file) throws IOException {
        Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        return key != null ? key : file.toRealPath();
    }
}
