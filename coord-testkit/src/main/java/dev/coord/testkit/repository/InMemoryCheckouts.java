package dev.coord.testkit.repository;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.Signal;
import dev.coord.spi.Platform;
import dev.coord.spi.worktree.Checkout;
import dev.coord.spi.worktree.Checkouts;
import dev.coord.spi.worktree.Preparation;
import dev.coord.work.LocalChanges;
import dev.coord.work.Manifest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One process's way to the worktrees of a repository in memory, which has no remote. */
record InMemoryCheckouts(InMemoryDisk disk, Platform platform) implements Checkouts {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    @Override
    public String target() {
        return InMemoryRepository.MAIN;
    }

    @Override
    public CommitId freshTarget() {
        return disk.repository().tip(target());
    }

    @Override
    public Set<String> branchNames() {
        return disk.repository().branchNames();
    }

    @Override
    public Optional<CommitId> tip(String branch) {
        return disk.repository().find(branch);
    }

    @Override
    public boolean isOnABranch(CommitId commit) {
        return atomically(() -> branchNames().stream()
                .anyMatch(branch -> disk.repository().contains(disk.repository().tip(branch), commit)));
    }

    @Override
    public void publish(String branch, CommitId commit, Consumer<Runnable> undo) {}

    @Override
    public void pushSnapshot(Checkout checkout) {}

    @Override
    public boolean isUnpushed(CommitId commit) {
        return false;
    }

    @Override
    public List<Checkout> list() {
        return atomically(
                () -> disk.worktrees().values().stream().map(this::handle).toList());
    }

    @Override
    public Optional<Checkout> around(Path path) {
        return list().stream()
                .filter(checkout -> path.startsWith(checkout.worktree().path()))
                .findAny();
    }

    @Override
    public Optional<Checkout> at(Path path) {
        return around(path).filter(checkout -> checkout.worktree().path().equals(path));
    }

    @Override
    public LocalChanges changesAround(Path directory) {
        return around(directory)
                .flatMap(Checkout::changes)
                .orElseThrow(() -> needsGit("work in a checkout of your own"));
    }

    @Override
    public Outcome<Checkout> adopt(Path path, Manifest manifest) {
        throw needsGit("adopt a worktree");
    }

    @Override
    public Checkout restore(String snapshot, @Nullable Path path) {
        throw needsGit("restore a snapshot, which is a branch here");
    }

    @Override
    public Preparation prepare(String id) {
        Optional<InMemoryPreparation> taken = atomically(() -> take(id));
        while (taken.isEmpty()) {
            new Signal(platform).await(BETWEEN_LOOKS);
            taken = atomically(() -> take(id));
        }
        taken.get().undo();
        return taken.get();
    }

    @Override
    public void forEachAbandoned(Consumer<Preparation> action) {
        for (String id : atomically(() -> List.copyOf(disk.preparations().keySet()))) {
            atomically(() -> Optional.of(id)
                            .filter(disk.preparations()::containsKey)
                            .flatMap(this::take))
                    .ifPresent(preparation -> {
                        try (preparation) {
                            action.accept(preparation);
                        }
                    });
        }
    }

    Checkout handle(InMemoryWorktree worktree) {
        return new InMemoryCheckout(this, worktree, worktree.identity);
    }

    /** It must take no step, since the simulator cannot switch threads under a monitor. */
    <T> T atomically(Supplier<T> action) {
        synchronized (disk.repository()) {
            return action.get();
        }
    }

    void step(String what) {
        Machine.of(platform).step(what);
    }

    private Optional<InMemoryPreparation> take(String id) {
        InMemoryPreparation earlier = disk.preparations().get(id);
        if (earlier != null && earlier.isInUse()) {
            return Optional.empty();
        }
        InMemoryPreparation own =
                new InMemoryPreparation(this, id, Machine.of(platform).callerLives(), earlier);
        disk.preparations().put(id, own);
        return Optional.of(own);
    }

    private static NotAppliedException needsGit(String what) {
        return NotAppliedException.invalid("A project in memory cannot " + what + ".", "Use a ScratchRepository.");
    }
}
