package dev.coord.testkit.repository;

import dev.coord.spi.Platform;
import dev.coord.spi.worktree.Checkouts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the processes of one machine share: a repository, its worktrees, and the preparations on record.
 *
 * @param home the directory of the worktrees
 */
public record InMemoryDisk(
        InMemoryRepository repository,
        Path home,
        Map<Path, InMemoryWorktree> worktrees,
        Map<String, InMemoryPreparation> preparations) {

    /** Makes a disk with no worktrees. */
    public InMemoryDisk(InMemoryRepository repository, Path home) {
        this(repository, home, new TreeMap<>(), new TreeMap<>());
    }

    /** Returns one process's way to it. */
    public Checkouts checkouts(Platform platform) {
        return new InMemoryCheckouts(this, platform);
    }

    Optional<InMemoryWorktree> worktreeOf(String branch) {
        return worktrees.values().stream()
                .filter(worktree -> worktree.branch().equals(branch))
                .findAny();
    }

    /** Saves uncommitted work on a branch of its own, and returns that; null if there is none. */
    @Nullable
    String snapshot(InMemoryWorktree worktree) {
        if (worktree.changes().clean()) {
            return null;
        }
        String name = "snapshots/" + worktree.identity.manifest().token();
        repository.reset(name, worktree.head());
        repository.commitAll(name, worktree.files(), "Snapshot", List.of());
        return name;
    }
}
