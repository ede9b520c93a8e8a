package dev.coord.testkit.repository;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.spi.worktree.Checkout;
import dev.coord.spi.worktree.Preparation;
import dev.coord.work.HandOver;
import dev.coord.work.Manifest;
import dev.coord.work.Worktree;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The making of a worktree in memory, in two steps between which a simulated process may die. */
final class InMemoryPreparation implements Preparation {
    private final InMemoryCheckouts checkouts;
    private final InMemoryDisk disk;
    private final InMemoryRepository repository;
    private final String id;
    private final BooleanSupplier ownerLives;
    private volatile Runnable confirmHandOver = () -> {};
    private volatile boolean isClosed;
    private volatile @Nullable InMemoryWorktree halfMade;

    InMemoryPreparation(
            InMemoryCheckouts checkouts,
            String id,
            BooleanSupplier ownerLives,
            @Nullable InMemoryPreparation abandoned) {
        this.checkouts = checkouts;
        this.id = id;
        this.ownerLives = ownerLives;
        disk = checkouts.disk();
        repository = disk.repository();
        halfMade = abandoned == null ? null : abandoned.halfMade;
    }

    boolean isInUse() {
        return !isClosed && ownerLives.getAsBoolean();
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Checkout create(
            Manifest manifest, CommitId target, List<String> earlierBranches, @Nullable Path here, boolean mayReuse) {
        checkouts.step("makes a worktree for " + manifest.branch());
        Optional<Checkout> reused = checkouts.atomically(() -> {
            Optional<String> earlier =
                    earlierBranches.stream().filter(this::isWhole).findFirst();
            Optional<InMemoryWorktree> source = earlier.flatMap(disk::worktreeOf);
            HandOver handOver = earlier.map(branch -> new HandOver(
                            branch,
                            repository.tip(branch),
                            source.map(disk::snapshot).orElse(null),
                            List.of()))
                    .filter(work -> work.snapshot() != null || !repository.contains(target, work.commit()))
                    .orElse(null);
            repository.reset(manifest.branch(), handOver == null ? target : handOver.commit());
            Optional<InMemoryWorktree> free = source.filter(worktree -> mayReuse && worktree.isReusable);
            if (free.isEmpty()) {
                copy(manifest, handOver, source);
            }
            return free.map(worktree -> reuse(worktree, manifest, handOver));
        });
        return reused.orElseGet(this::register);
    }

    @Override
    public Checkout open(Manifest manifest, CommitId target) {
        return create(manifest, repository.find(manifest.branch()).orElse(target), List.of(), null, false);
    }

    @Override
    public void undo() {
        synchronized (repository) {
            InMemoryWorktree unfinished = halfMade;
            if (unfinished != null) {
                unfinished.directory.delete();
                repository.delete(unfinished.branch());
                halfMade = null;
            }
        }
    }

    @Override
    public void finish() {
        checkouts.atomically(() -> disk.preparations().remove(id, this));
    }

    @Override
    public void close() {
        isClosed = true;
    }

    private boolean isWhole(String branch) {
        return repository.find(branch).isPresent()
                && disk.preparations().values().stream()
                        .flatMap(other -> Stream.ofNullable(other.halfMade))
                        .noneMatch(worktree -> worktree.branch().equals(branch));
    }

    private void copy(Manifest manifest, @Nullable HandOver handOver, Optional<InMemoryWorktree> source) {
        Path path = disk.home().resolve(manifest.branch().replaceAll("\\W+", "-") + "_" + manifest.token());
        InMemoryWorktree made =
                new InMemoryWorktree(repository, new Worktree(path, manifest, Worktree.Origin.CREATED, handOver));
        source.filter(earlier -> handOver != null)
                .ifPresentOrElse(made::continueFrom, () -> made.directory.replace(repository.files(made.head())));
        source.ifPresent(earlier -> {
            String copied = earlier.fingerprint();
            confirmHandOver = () -> earlier.handedOverAs = copied;
        });
        halfMade = made;
    }

    private Checkout reuse(InMemoryWorktree worktree, Manifest manifest, @Nullable HandOver handOver) {
        worktree.isReusable = false;
        worktree.formerTokens.add(worktree.identity.manifest().token());
        worktree.identity = new Worktree(worktree.identity.path(), manifest, Worktree.Origin.CREATED, handOver);
        if (handOver == null) {
            worktree.directory.replace(repository.files(worktree.head()));
        }
        return checkouts.handle(worktree);
    }

    private Checkout register() {
        InMemoryWorktree made = requireNonNull(halfMade);
        checkouts.step("writes the manifest of " + made.identity.path());
        return checkouts.atomically(() -> {
            disk.worktrees().put(made.identity.path(), made);
            confirmHandOver.run();
            halfMade = null;
            return checkouts.handle(made);
        });
    }
}
