package dev.coord.git.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A child process and all that it started. An orphan has no parent to be found through, so each tree also has a tag in
 * the environment, which its members inherit and Linux shows. Elsewhere, and for a process that clears its environment,
 * an orphan is found if it was seen while it still had a parent in the tree.
 */
public final class ProcessTree {
    private static final String VARIABLE = "COORD_PROCESS_TREE";
    private static final Path PROC = Path.of("/proc");
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long GIVE_UP_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Where the start time is in a process's {@code stat}, counted from the end of its name. */
    private static final int START_FIELD = 20;

    private final Set<ProcessHandle> members = new LinkedHashSet<>();
    private final String mark;

    ProcessTree(ProcessHandle root, String tag) {
        this(tag);
        members.add(root);
    }

    ProcessTree(String tag) {
        mark = markOf(tag);
    }

    /** Ends whatever is left of the trees that were {@linkplain Launch#tag launched with this tag}, by any process. */
    public static void endTagged(String tag) {
        new ProcessTree(tag).end();
    }

    /** Adds to the marks that are there, since a tree inside a tree belongs to both. */
    static void mark(Map<String, String> environment, String tag) {
        environment.merge(VARIABLE, markOf(tag), String::concat);
    }

    private static String markOf(String tag) {
        return "[" + UUID.nameUUIDFromBytes(tag.getBytes(StandardCharsets.UTF_8)) + "]";
    }

    /** Returns whether this process is one of the tree's own. */
    synchronized boolean holdsThisProcess() {
        return Stream.iterate(
                        Optional.of(ProcessHandle.current()),
                        Optional::isPresent,
                        child -> child.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .anyMatch(process ->
                        members.contains(process) || proc(process, "environ").contains(mark));
    }

    /**
     * Returns words for a process that no other has, before or after it; none once it has ended. Linux counts a start in
     * ticks since the boot, which setting the clock does not move.
     */
    static Optional<String> identity(ProcessHandle process) {
        String stat = proc(process, "stat");
        Optional<String> start = stat.isEmpty()
                ? process.info().startInstant().map(Instant::toString)
                : Optional.of(stat.substring(stat.lastIndexOf(')')).split(" ", -1)[START_FIELD] + "@"
                        + proc("sys/kernel/random/boot_id").strip());
        return start.filter(known -> isRunning(process)).map(known -> process.pid() + "/" + known);
    }

    /** Remembers the present members, in case they are orphaned. */
    synchronized void watch() {
        members.removeIf(member -> !isRunning(member));
        Set<ProcessHandle> found = new LinkedHashSet<>();
        for (ProcessHandle member : members) {
            if (!found.contains(member)) {
                member.descendants().filter(ProcessTree::isRunning).forEach(found::add);
            }
        }
        members.addAll(found);
    }

    /** Asks first, so that Git can remove its lock files, and then insists. An interrupt does not cut it short. */
    synchronized void end() {
        long start = System.nanoTime();
        Set<ProcessHandle> asked = new HashSet<>();
        boolean interrupted = false;
        while (System.nanoTime() - start < GIVE_UP_NANOS) {
            ProcessHandle.allProcesses().filter(this::isMarked).forEach(members::add);
            watch();
            if (members.isEmpty()) {
                break;
            }
            for (ProcessHandle member : members) {
                if (System.nanoTime() - start > GRACE_NANOS) {
                    member.destroyForcibly();
                } else if (asked.add(member)) {
                    member.destroy();
                }
            }
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether all of it has ended, on a system that shows an orphan's tag. */
    synchronized boolean isCertainlyGone() {
        return members.isEmpty() && !proc(ProcessHandle.current(), "stat").isEmpty();
    }

    private boolean isMarked(ProcessHandle process) {
        return !process.equals(ProcessHandle.current())
                && proc(process, "environ").contains(mark);
    }

    /** The JDK counts a zombie as alive, and in a container with no init process an orphan stays one for ever. */
    private static boolean isRunning(ProcessHandle process) {
        String stat = proc(process, "stat");
        return process.isAlive() && !stat.startsWith(") Z", stat.lastIndexOf(')'));
    }

    static String proc(ProcessHandle process, String file) {
        return proc(process.pid() + "/" + file);
    }

    private static String proc(String file) {
        try (var in = new FileInputStream(PROC.resolve(file).toFile())) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            // It has ended or is another user's, or this system has no such files.
            return "";
        }
    }
}
