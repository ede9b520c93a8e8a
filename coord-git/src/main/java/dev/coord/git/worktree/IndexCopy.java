package dev.coord.git.worktree;

import dev.coord.git.Git;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.RawPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A private copy of a worktree's index, through which Git can be asked anything without disturbing the worktree. */
final class IndexCopy implements AutoCloseable {
    private final WorktreeLocation location;
    private final Path file;
    private final Git git;

    IndexCopy(WorktreeLocation location) {
        this.location = location;
        file = location.gitDir().resolve("coord-index-" + UUID.randomUUID());
        git = location.git().withEnv("GIT_INDEX_FILE", file.toString());
        Path index = location.gitDir().resolve("index");
        if (Disk.exists(index)) {
            // The copy keeps the time of the original, by which Git knows whose timestamps it cannot trust.
            Disk.copy(index, file);
        }
    }

    Git git() {
        return git;
    }

    /** Clears the marks that make Git overlook a file, and returns the files whose edits they hid. */
    List<RawPath> revealHiddenEdits() {
        List<RawPath> assumed = new ArrayList<>();
        List<RawPath> skipped = new ArrayList<>();
        for (RawPath entry : git.run("ls-files", "-v", "-z").paths()) {
            RawPath path = entry.after(2);
            char mark = entry.bytes().charAt(0);
            if (Character.isLowerCase(mark)) {
                assumed.add(path);
            }
            if (Character.toUpperCase(mark) == 'S') {
                skipped.add(path);
            }
        }
        // A sparse checkout marks the files that it leaves out, and their absence is no edit.
        if (!skipped.isEmpty()
                && git.ask("config", "--type=bool", "core.sparseCheckout").equals(Optional.of("true"))) {
            skipped.removeIf(path -> !Disk.exists(path.in(location.path())));
        }
        if (assumed.isEmpty() && skipped.isEmpty()) {
            return List.of();
        }
        git.feed(assumed, "update-index", "--no-assume-unchanged", "-z", "--stdin");
        git.feed(skipped, "update-index", "--no-skip-worktree", "-z", "--stdin");
        Set<RawPath> marked = new HashSet<>(assumed);
        marked.addAll(skipped);
        return git.run("ls-files", "--modified", "-z").paths().stream()
                .filter(marked::contains)
                .toList();
    }

    @Override
    public void close() {
        Disk.delete(file);
    }
}
