package dev.coord.core.work;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.claim.Overlap;
import dev.coord.core.claim.ClaimRules;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.core.queue.Admission;
import dev.coord.core.queue.SubmitSideEffects;
import dev.coord.core.queue.SubmittedCommit;
import dev.coord.core.task.BranchRules;
import dev.coord.core.task.GrantRules;
import dev.coord.core.task.TaskGrant;
import dev.coord.core.task.TaskRules;
import dev.coord.core.worktree.FirstAnswer;
import dev.coord.core.worktree.ManifestRules;
import dev.coord.event.EventKinds;
import dev.coord.lease.Grant;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import dev.coord.queue.Submission;
import dev.coord.spi.worktree.Checkout;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.work.HandOver;
import dev.coord.work.Manifest;
import dev.coord.work.Renewed;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The handle of a grant and its worktree. */
final class GrantedWork implements Work {
    private final WorkerParts parts;
    private final Session session;
    private final Checkout checkout;
    private final Manifest manifest;
    private final List<Overlap> overlaps;
    private final @Nullable SelfRenewal renewal;
    private final AtomicBoolean releasesOnClose;
    private volatile @Nullable Task task;
    private volatile @Nullable Renewed lastRenewal;
    private volatile boolean revived;

    record Submitted(EntryId entry, Renewed lease) {}

    record Merged(Synced synced, Renewed lease) {}

    record Committed(CommitId head, Renewed lease) {}

    private GrantedWork(
            WorkerParts parts,
            Session session,
            Checkout checkout,
            @Nullable TaskGrant grant,
            @Nullable SelfRenewal renewal) {
        this.parts = parts;
        this.session = session;
        this.checkout = checkout;
        this.manifest = checkout.worktree().manifest();
        this.overlaps = grant == null ? List.of() : grant.overlaps();
        this.task = grant == null ? null : grant.task();
        this.renewal = renewal;
        this.releasesOnClose = new AtomicBoolean(grant != null);
    }

    static Work started(WorkerParts parts, Session session, Checkout checkout, TaskGrant grant, SelfRenewal renewal) {
        return new GrantedWork(parts, session, checkout, grant, renewal);
    }

    static Work resumed(WorkerParts parts, Session session, Checkout checkout) {
        return new GrantedWork(parts, session, checkout, null, null);
    }

    @Override
    public Task task() {
        Task known = task;
        if (known == null) {
            known = session.read(tx -> ManifestRules.task(tx, manifest).flatMap(id -> TaskRules.find(tx, id)))
                    .orElseThrow(() -> NotAppliedException.notFound(
                            worktree() + " was not made for a task.", Remedy.of("Take one", "start")));
            task = known;
        }
        return known;
    }

    @Override
    public Manifest manifest() {
        return manifest;
    }

    @Override
    public Path worktree() {
        return checkout.worktree().path();
    }

    @Override
    public Instant expiresAt() {
        Renewed last = lastRenewal;
        if (renewal != null) {
            return renewal.expiresAt();
        }
        return last != null
                ? last.expiresAt()
                : session.read(tx ->
                        ManifestRules.lease(tx, manifest).map(Grant::expiresAt).orElse(tx.now()));
    }

    @Override
    public boolean wasRevived() {
        return revived;
    }

    @Override
    public List<Overlap> overlaps() {
        return overlaps;
    }

    @Override
    public Optional<Rejection> lastRejection() {
        return Optional.ofNullable(task().lastRejection());
    }

    @Override
    public Optional<HandOver> handOver() {
        return Optional.ofNullable(checkout.worktree().handOver());
    }

    @Override
    public Work onLoss(Consumer<Refusal> listener) {
        if (renewal != null) {
            renewal.onLoss(listener);
        }
        return this;
    }

    @Override
    public Outcome<Renewed> renew() {
        return extend(null);
    }

    @Override
    public Outcome<Renewed> renew(Duration ttl) {
        return extend(Limits.ttl(ttl));
    }

    private Outcome<Renewed> extend(@Nullable Duration ttl) {
        return session.request(
                        Request.of("renew", Renewed.class, token(), ttl), tx -> ManifestRules.renew(tx, manifest, ttl))
                .map(lease -> noted(lease, lease));
    }

    @Override
    public Outcome<Synced> sync() {
        return fenced(
                        Request.of("sync", Merged.class, token()),
                        () -> checkout.merge(parts.checkouts().freshTarget()),
                        (tx, lease, synced) -> {
                            if (synced.merged()) {
                                tx.emit(ManifestRules.event(EventKinds.WORKTREE_SYNCED, checkout.worktree())
                                        .with("commit", synced.head()));
                            }
                            return Outcome.ok(new Merged(synced, lease));
                        })
                .map(merged -> noted(merged.lease(), merged.synced()));
    }

    @Override
    public Outcome<CommitId> commit(String message) {
        requireMessage(message);
        return fenced(
                        Request.of("commit", Committed.class, token(), message),
                        () -> checkout.commit(message),
                        (tx, lease, head) -> Outcome.ok(new Committed(head, lease)))
                .map(committed -> noted(committed.lease(), committed.head()));
    }

    @Override
    public Outcome<Submission> submit() {
        return submit(null, checkout::committedHead);
    }

    @Override
    public Outcome<Submission> submit(String commitMessage) {
        requireMessage(commitMessage);
        return submit(commitMessage, () -> checkout.commit(commitMessage).flatMap(head -> checkout.committedHead()));
    }

    private Outcome<Submission> submit(@Nullable String message, Supplier<Outcome<CommitId>> head) {
        SubmitSideEffects sideEffects = new SubmitSideEffects(parts.queues(), session);
        return sideEffects
                .keptIfAccepted(() -> fenced(
                        Request.of("submit", Submitted.class, token(), message),
                        () -> head.get()
                                .flatMap(commit -> parts.queues().examine(null, branch(), commit))
                                .flatMap(proposal -> publishIfAdmissible(proposal, sideEffects)),
                        this::enqueue))
                .map(submitted -> noted(submitted.lease(), parts.queues().submitted(session, submitted.entry())));
    }

    /** The branch is pushed as well, so that after a rejection a holder in another clone can take the work over. */
    private Outcome<SubmittedCommit> publishIfAdmissible(SubmittedCommit proposal, SubmitSideEffects sideEffects) {
        return session.read(
                        tx -> ManifestRules.renew(tx, manifest, null).flatMap(lease -> enqueue(tx, lease, proposal)))
                .flatMap(admissible -> sideEffects.publish(
                        proposal, undo -> parts.checkouts().publish(branch(), proposal.commit(), undo)));
    }

    private Outcome<Submitted> enqueue(Tx tx, Renewed lease, SubmittedCommit proposal) {
        Task held = ManifestRules.task(tx, manifest)
                .flatMap(id -> TaskRules.find(tx, id))
                .orElse(null);
        Optional<TaskId> former = BranchRules.grantedTo(tx, branch());
        if (held == null && former.isPresent()) {
            return Outcome.refused(
                    ErrorCode.NOT_ALLOWED,
                    branch() + " was granted with task " + former.get()
                            + ", and only that task's holder can submit its work.",
                    Remedy.of("Take it over", "start").on(former.get()));
        }
        TaskId id = held == null ? null : held.id();
        return ClaimRules.requireNotExclusive(tx, id, proposal.paths())
                .flatMap(free -> Admission.enqueue(
                        tx,
                        proposal,
                        manifest.agent(),
                        id,
                        held == null ? null : held.title(),
                        held == null ? 0 : held.priority()))
                .map(entry -> {
                    if (id != null) {
                        GrantRules.submitted(tx, id, entry);
                    }
                    return new Submitted(entry, lease);
                });
    }

    private interface Conclusion<R, T> {
        Outcome<T> decide(Tx tx, Renewed lease, R result);
    }

    /**
     * Does a step in Git between two checks of the token. The first keeps a stale holder from touching anything; the
     * second is part of the commit that concludes the request, and so is the one that counts.
     */
    private <R, T> Outcome<T> fenced(Request<T> request, Supplier<Outcome<R>> step, Conclusion<R, T> conclusion) {
        return FirstAnswer.to(session, request).orElseGet(() -> {
            Outcome<R> result =
                    session.read(tx -> ManifestRules.renew(tx, manifest, null)).flatMap(held -> step.get());
            return session.request(
                    request,
                    tx -> ManifestRules.renew(tx, manifest, null)
                            .flatMap(lease -> result.flatMap(value -> conclusion.decide(tx, lease, value))));
        });
    }

    private <T> T noted(Renewed lease, T answer) {
        lastRenewal = lease;
        revived = lease.revived();
        if (renewal != null) {
            renewal.renewed(lease);
        }
        return answer;
    }

    private static void requireMessage(String message) {
        if (Limits.text("commit message", message, Limits.TEXT_BYTES).isBlank() || message.contains("\0")) {
            throw NotAppliedException.invalid(
                    "The commit message is empty or holds a NUL.", "Say in plain text what the change does.");
        }
    }

    @Override
    public Outcome<Instant> release() {
        return giveUp(null);
    }

    @Override
    public Outcome<Instant> fail(String reason) {
        return giveUp(Limits.text("reason", reason, Limits.TEXT_BYTES));
    }

    private Outcome<Instant> giveUp(@Nullable String failure) {
        stopRenewing();
        Outcome<Instant> outcome = session.request(
                Request.of("release", Instant.class, token(), failure),
                tx -> ManifestRules.release(tx, manifest, failure));
        releasesOnClose.set(false);
        return outcome;
    }

    @Override
    public void detach() {
        stopRenewing();
        releasesOnClose.set(false);
    }

    @Override
    public void close() {
        stopRenewing();
        if (releasesOnClose.getAndSet(false) && session.engine().isOpen()) {
            release();
        }
    }

    private void stopRenewing() {
        if (renewal != null) {
            renewal.stop();
        }
    }

    @Override
    public String toString() {
        return "Work on " + branch() + " with token " + token();
    }
}
