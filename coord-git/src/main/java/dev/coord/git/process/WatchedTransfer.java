package dev.coord.git.process;

import static dev.coord.git.process.ProcessTree.proc;

import dev.coord.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a Git command that talks to a remote, and cuts it once it makes no progress. Git itself has such a limit only for
 * HTTP, and only once connected. Whatever the transport, the bytes pass through Git's own processes, so this watches what
 * Linux counts of those. A server that is busy sends a sign of life every five seconds.
 */
public final class WatchedTransfer {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Path PROC = Path.of("/proc");

    /** The places in a process's {@code stat}, counted from the end of its name. */
    private static final int STATE = 0;

    private static final int USER_TICKS = 11;

    private WatchedTransfer() {}

    /** Returns whether this system shows what {@link #run} needs to tell a stall. If not, only the timeout holds. */
    public static boolean canWatch() {
        return proc(ProcessHandle.current(), "io").lines().anyMatch(line -> line.matches("rchar: [1-9]\\d*"));
    }

    /**
     * Runs the command. One that was cut ends as {@link Exit.Cancelled}, and its errors say why.
     *
     * @param stallTimeout is asked only if the command does not end at once
     */
    public static Finished run(Launch git, Supplier<Duration> stallTimeout) {
        try (Child child = git.start()) {
            String note = "";
            if (!child.endsWithin(BETWEEN_LOOKS) && canWatch()) {
                Duration limit = stallTimeout.get();
                if (stalls(child, limit)) {
                    child.cancel();
                    note = "\nIt made no progress for " + Durations.format(limit) + " (coord.stallTimeout).";
                }
            }
            return new Finished(child.await(), child.output(), child.errors() + note);
        }
    }

    /** Counts looks and not time, so that a machine which slept or was starved cuts nothing. */
    private static boolean stalls(Child child, Duration limit) {
        Map<Long, String> before = counters(child);
        for (Duration still = Duration.ZERO; still.compareTo(limit) < 0; ) {
            if (child.endsWithin(BETWEEN_LOOKS)) {
                return false;
            }
            Map<Long, String> now = counters(child);
            boolean progress = !now.equals(before) || tree(child).anyMatch(each -> isHook(each) || isComputing(each));
            still = progress ? Duration.ZERO : still.plus(BETWEEN_LOOKS);
            before = now;
        }
        return true;
    }

    private static Map<Long, String> counters(Child child) {
        Map<Long, String> counters = new TreeMap<>();
        tree(child)
                .filter(WatchedTransfer::isGit)
                .forEach(git -> counters.put(git.pid(), proc(git, "io") + (polls(git) ? "" : stat(git, USER_TICKS))));
        return counters;
    }

    private static Stream<ProcessHandle> tree(Child child) {
        return ProcessHandle.of(child.pid()).stream()
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()));
    }

    private static boolean isGit(ProcessHandle process) {
        return proc(process, "comm").startsWith("git");
    }

    /** Git's HTTP helper and Git LFS use the processor even while they only wait. */
    private static boolean polls(ProcessHandle git) {
        return proc(git, "comm").startsWith("git-remote") || proc(git, "comm").startsWith("git-lfs");
    }

    private static boolean isComputing(ProcessHandle process) {
        return isGit(process) && !polls(process) && stat(process, STATE).equals("R");
    }

    /** A user's hook may work in silence. Git reads a transport's output through a pipe, and leaves a hook's alone. */
    private static boolean isHook(ProcessHandle process) {
        try {
            return !isGit(process)
                    && process.parent().filter(WatchedTransfer::isGit).isPresent()
                    && !Files.readSymbolicLink(PROC.resolve(process.pid() + "/fd/1"))
                            .toString()
                            .matches("(pipe|socket):.*");
        } catch (IOException e) {
            return false;
        }
    }

    private static String stat(ProcessHandle process, int place) {
        String stat = proc(process, "stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return place < fields.length ? fields[place] : "";
    }
}
