package dev.coord.git.worktree;

import dev.coord.NotAppliedException;
import dev.coord.git.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A lock file does not name its owner, and Git closes it long before it gives it up, so neither its age nor that nobody
 * has it open proves anything. It is orphaned if it is still the same file after every process that could have made it
 * has ended. Only Linux shows enough of its processes; elsewhere every lock is kept.
 */
final class OrphanedLocks {
    private static final Path PROC = Path.of("/proc");

    /** Time for the other agents' short Git commands, which are suspects too, to finish. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** @param reach the directories from which Git would take this lock */
    private record Lock(Path file, String identity, List<Path> reach) {}

    private final WorktreeLocation location;

    OrphanedLocks(WorktreeLocation location) {
        this.location = location;
    }

    WorktreeRescue.Locks clear(String branch) {
        Path common = location.repository().commonDir();
        List<Path> here = List.of(location.path(), location.gitDir());
        List<Path> anywhere = Stream.concat(
                        Stream.of(common),
                        WorktreeLocation.all(location.repository()).stream().map(WorktreeLocation::path))
                .toList();
        List<Lock> locks = Stream.concat(
                        Stream.of("index", "HEAD", "ORIG_HEAD").flatMap(name -> find(location.gitDir(), name, here)),
                        Stream.of("refs/heads/" + branch, "packed-refs", "config")
                                .flatMap(name -> find(common, name, anywhere)))
                .toList();
        List<Path> cleared = new ArrayList<>();
        List<Path> kept = new ArrayList<>();
        for (Lock lock : locks) {
            boolean orphaned = Files.isDirectory(PROC.resolve("self/fd")) && suspectsHaveEnded(lock);
            if (identity(lock.file).equals(Optional.of(lock.identity))) {
                (orphaned && Disk.io(() -> Files.deleteIfExists(lock.file)) ? cleared : kept).add(lock.file);
            }
        }
        return new WorktreeRescue.Locks(cleared, kept);
    }

    private static Stream<Lock> find(Path directory, String name, List<Path> reach) {
        Path file = Disk.real(directory.resolve(name + ".lock"));
        return identity(file).map(identity -> new Lock(file, identity, reach)).stream();
    }

    private static Optional<String> identity(Path file) {
        return look(() -> Files.readAttributes(file, BasicFileAttributes.class))
                .map(found -> found.fileKey() + " " + found.lastModifiedTime());
    }

    private static boolean suspectsHaveEnded(Lock lock) {
        List<Path> processes = ProcessHandle.allProcesses()
                .map(process -> PROC.resolve(Long.toString(process.pid())))
                .toList();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            processes =
                    processes.stream().filter(process -> mayOwn(process, lock)).toList();
            if (processes.isEmpty() || System.nanoTime() - deadline > 0) {
                return processes.isEmpty();
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    private static boolean mayOwn(Path process, Lock lock) {
        if (look(() -> Disk.list(process.resolve("fd"))).orElse(List.of()).stream()
                .anyMatch(descriptor -> target(descriptor).equals(Optional.of(lock.file)))) {
            return true;
        }
        String stat = text(process, "stat");
        if (!stat.contains(" (git") || stat.contains(") Z ")) {
            return false;
        }
        String told = text(process, "cmdline") + text(process, "environ");
        return target(process.resolve("cwd"))
                .map(directory -> lock.reach.stream()
                        .anyMatch(place -> directory.startsWith(Disk.real(place)) || told.contains(place.toString())))
                // Another user's process hides where it works.
                .orElseGet(() -> look(() -> Files.getOwner(process)).equals(look(() -> Files.getOwner(lock.file))));
    }

    private static Optional<Path> target(Path link) {
        return look(() -> Files.readSymbolicLink(link));
    }

    private static String text(Path process, String file) {
        return look(() -> Disk.read(process.resolve(file)).orElse("")).orElse("");
    }

    /** Empty for what has gone meanwhile, or is another user's. */
    private static <T> Optional<T> look(Disk.Action<T> action) {
        try {
            return Optional.of(action.run());
        } catch (IOException | NotAppliedException e) {
            return Optional.empty();
        }
    }
}
