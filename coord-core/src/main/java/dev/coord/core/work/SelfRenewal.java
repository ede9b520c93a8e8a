package dev.coord.core.work;

import dev.coord.Durations;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Deadline;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.GrantKeeper;
import dev.coord.core.worktree.ManifestRules;
import dev.coord.lease.Grant;
import dev.coord.work.Manifest;
import dev.coord.work.Renewed;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** Keeps a task's lease alive until it is stopped, refused, or has done so for {@code max_hold}. */
final class SelfRenewal {
    private final Session session;
    private final Manifest manifest;
    private final Duration maxHold;
    private final Deadline limit;
    private final GrantKeeper keeper;
    private volatile Instant expiresAt;

    SelfRenewal(Session session, Manifest manifest, Grant lease, Duration maxHold) {
        this.session = session;
        this.manifest = manifest;
        this.maxHold = maxHold;
        limit = Deadline.after(maxHold, session.engine().platform());
        keeper = new GrantKeeper(session, "Task " + manifest.task(), lease.expiresAt(), lease.ttl(), true);
        expiresAt = lease.expiresAt();
    }

    void start() {
        onLoss(reason -> {});
    }

    Instant expiresAt() {
        return expiresAt;
    }

    void onLoss(Consumer<Refusal> listener) {
        keeper.keepAlive(this::renew, listener);
    }

    void renewed(Renewed lease) {
        expiresAt = lease.expiresAt();
        keeper.renewed(lease.expiresAt(), lease.ttl());
    }

    void stop() {
        keeper.end();
    }

    private void renew() {
        if (limit.hasPassed()) {
            Instant last = expiresAt;
            session.engine().timers().schedule(session.engine().clock().deadlineAt(last), () -> runOut(last));
            return;
        }
        Outcome<Renewed> outcome = session.update(tx -> ManifestRules.renew(tx, manifest, null));
        outcome.toOptional().ifPresent(this::renewed);
        outcome.refusal().ifPresent(this::ended);
    }

    private void runOut(Instant last) {
        if (last.equals(expiresAt)) {
            ended(Refusal.of(
                    ErrorCode.STALE_TOKEN,
                    "The lease on task " + manifest.task() + " ran out, since it stopped renewing itself after "
                            + Durations.format(maxHold) + " (max_hold).",
                    "Renew it yourself, or raise max_hold in coord.yaml."));
        }
    }

    /** A task that this very grant has finished is no loss. */
    private void ended(Refusal reason) {
        if (session.read(tx -> ManifestRules.isDone(tx, manifest))) {
            keeper.end();
        } else {
            keeper.lost(reason);
        }
    }
}
