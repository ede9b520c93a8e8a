package dev.coord.core.worktree;

import dev.coord.Outcome;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.core.task.BranchRules;
import dev.coord.core.task.EndingReport;
import dev.coord.core.task.GrantRules;
import dev.coord.core.task.GrantStatus;
import dev.coord.core.task.TaskRules;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.work.Manifest;
import dev.coord.work.Renewed;
import dev.coord.work.Worktree;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The decisions about the grant that a manifest names: that of a task, or a plain lease on a branch. */
public final class ManifestRules {
    private ManifestRules() {}

    /** Returns the task that was granted with the branch. A plain lease may note a task, and is no grant of it. */
    public static Optional<TaskId> task(Tx tx, Manifest manifest) {
        return BranchRules.grantedTo(tx, manifest.branch()).filter(task -> task.equals(manifest.task()));
    }

    /** Returns the manifest's lease, if that is live. */
    public static Optional<Grant> lease(Tx tx, Manifest manifest) {
        return LeaseRules.heldWith(tx, branch(manifest), manifest.token()).toOptional();
    }

    /** Checks the token and extends the lease; that of a task is revived if it can be. */
    public static Outcome<Renewed> renew(Tx tx, Manifest manifest, @Nullable Duration ttl) {
        return task(tx, manifest)
                .map(task -> GrantRules.renew(tx, task, manifest.token(), ttl)
                        .map(grant -> renewed(grant.lease(), grant.revived())))
                .orElseGet(() -> LeaseRules.renew(tx, branch(manifest), manifest.token(), ttl)
                        .map(lease -> renewed(lease, false)));
    }

    /** Ends the grant for good, and returns when. */
    public static Outcome<Instant> release(Tx tx, Manifest manifest, EndingReport report) {
        Outcome<?> released = task(tx, manifest)
                .<Outcome<?>>map(task -> GrantRules.release(tx, task, manifest.token(), report))
                .orElseGet(() -> LeaseRules.release(tx, branch(manifest), manifest.token()));
        return released.map(what -> tx.now());
    }

    /** Returns whether this grant's work is in the queue. */
    public static boolean isSubmitted(Tx tx, Manifest manifest) {
        return standing(tx, manifest).kind() == GrantStatus.Kind.SUBMITTED;
    }

    /** Returns whether the task was finished under this grant. */
    public static boolean isDone(Tx tx, Manifest manifest) {
        return standing(tx, manifest).kind() != GrantStatus.Kind.HANDED_OVER
                && task(tx, manifest).flatMap(task -> TaskRules.state(tx, task)).equals(Optional.of(TaskState.DONE));
    }

    /** Starts an event about a worktree. */
    public static NewEvent event(String kind, Worktree worktree) {
        Manifest manifest = worktree.manifest();
        return NewEvent.event("worktree", kind)
                .with("path", worktree.path().toString())
                .with("branch", manifest.branch())
                .with("task", manifest.task())
                .with("token", manifest.token());
    }

    static GrantStatus standing(Tx tx, Manifest manifest) {
        Optional<TaskId> task = task(tx, manifest);
        if (task.isPresent()) {
            return GrantRules.standing(tx, task.get(), manifest.token());
        }
        return lease(tx, manifest).isPresent()
                ? new GrantStatus(GrantStatus.Kind.LIVE, null, null)
                : new GrantStatus(
                        GrantStatus.Kind.ENDED,
                        LeaseRules.endOf(tx, manifest.token()).orElse(null),
                        null);
    }

    private static Resource branch(Manifest manifest) {
        return Resource.branch(manifest.branch());
    }

    private static Renewed renewed(Grant lease, boolean revived) {
        return new Renewed(lease.token(), lease.expiresAt(), lease.ttl(), revived);
    }
}
