package dev.coord.testkit.repository;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.spi.repository.Landing;
import dev.coord.spi.repository.TargetBranch;
import java.util.List;
import java.util.Optional;

/** A target in memory. Every commit is everywhere and stays for ever, so pins and candidates need no refs. */
record InMemoryTarget(InMemoryPort port, String revision) implements TargetBranch {
    @Override
    public CommitId tip() {
        return port.call("tip", this::lastSeenTip);
    }

    @Override
    public CommitId lastSeenTip() {
        return port.repository().tip(revision);
    }

    @Override
    public void pin(CommitId commit) {}

    @Override
    public void obtain(CommitId commit) {}

    @Override
    public void unpin(List<CommitId> landed) {}

    @Override
    public void publish(List<CommitId> candidates) {}

    @Override
    public String fence() {
        return port.call("fence", () -> port.repository().fence(revision));
    }

    @Override
    public Optional<String> obstacle(Landing landing) {
        return port.call("obstacle", Optional::empty);
    }

    @Override
    public void move(Landing landing) {
        if (!port.call("move", () -> port.repository().move(landing))) {
            throw NotAppliedException.unavailable(revision + " or its fence has moved.", "Try again.", null);
        }
    }

    @Override
    public Settlement settle(Landing landing) {
        port.call("settle", () -> port.repository().closeFence(landing));
        return port.contains(tip(), landing.move().to()) ? Settlement.LANDED : Settlement.NOT_LANDED;
    }
}
