package dev.coord.git.worktree;

import dev.coord.git.Git;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.RawPath;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** What a removal keeps of the paths that Git ignores: every file, and the directories too small to be build output. */
record IgnoredFiles(List<RawPath> kept, List<RawPath> notKept) {
    static final IgnoredFiles NONE = new IgnoredFiles(List.of(), List.of());

    private static final long LARGEST_DIRECTORY_BYTES = 5 << 20;
    private static final long ALL_DIRECTORIES_BYTES = 50 << 20;

    /** What even an empty file counts for, which bounds the number of files too. */
    private static final long BLOCK_BYTES = 4 << 10;

    private record Sized(RawPath path, long bytes) {}

    static IgnoredFiles of(WorktreeLocation location) {
        if (!location.isIntact()) {
            return NONE;
        }
        List<RawPath> ignored = WorktreeLocation.ignored(location.git());
        List<RawPath> kept = new ArrayList<>(
                ignored.stream().filter(path -> !path.isDirectory()).toList());
        List<RawPath> notKept = new ArrayList<>(inSubmodules(location.git()));
        long left = ALL_DIRECTORIES_BYTES;
        for (Sized directory : ignored.stream()
                .filter(RawPath::isDirectory)
                .map(path -> new Sized(path, measure(path.in(location.path()))))
                .sorted(Comparator.comparingLong(Sized::bytes))
                .toList()) {
            left -= directory.bytes;
            (directory.bytes <= LARGEST_DIRECTORY_BYTES && left >= 0 ? kept : notKept).add(directory.path);
        }
        return new IgnoredFiles(kept, notKept.stream().sorted().toList());
    }

    /** A restored worktree has no submodule checked out, so there is no place for what is ignored in one. */
    static List<RawPath> inSubmodules(Git git) {
        return new Submodules(git)
                .paths().stream()
                        .flatMap(submodule -> NestedRepository.at(submodule.in(git.directory())).stream()
                                .map(NestedRepository::git)
                                .flatMap(inner -> Stream.concat(
                                        WorktreeLocation.ignored(inner).stream(), inSubmodules(inner).stream()))
                                .map(path -> new RawPath(submodule.bytes() + "/" + path.bytes())))
                        .toList();
    }

    void copy(Path from, Path to) {
        for (RawPath path : kept) {
            Disk.delete(path.in(to));
            Disk.copy(path.in(from), path.in(to));
        }
    }

    /** Stops counting once the directory is too large. */
    private static long measure(Path directory) {
        return Disk.io(() -> {
            try (Stream<Path> walk = Files.walk(directory)) {
                long bytes = 0;
                for (Iterator<Path> files = walk.iterator(); files.hasNext() && bytes <= LARGEST_DIRECTORY_BYTES; ) {
                    bytes += Math.max(
                            BLOCK_BYTES,
                            Files.readAttributes(files.next(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                                    .size());
                }
                return bytes;
            }
        });
    }
}
