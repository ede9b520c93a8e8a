package dev.coord.work;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.Token;
import dev.coord.claim.Overlap;
import dev.coord.queue.Rejection;
import dev.coord.queue.Submission;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One grant of a task, and its worktree.
 *
 * <p>Whatever changes something checks the token first, and is refused with {@code stale-token} once the task has been
 * released, has landed or has gone to another holder. A lease that has merely run out is revived.
 *
 * <p><b>Threads.</b> The handle belongs to no thread. Its lease renews itself on one of coord's, unless it was started
 * detached.
 *
 * <p><b>Blocking.</b> Syncing, committing and submitting run Git and its hooks, and talk to the remote if there is one.
 * A submit returns once the work is in the queue; {@link Submission#await} waits for the landing.
 *
 * <p><b>Failure.</b> A failure of Git, the remote or the store is a {@link NotAppliedException}, and a change whose
 * fate could not be learned is an {@link OutcomeUnknownException}. The files are kept either way.
 *
 * <pre>{@code
 * try (Work work = coord.agent("builder-1").start("login").orElseThrow()) {
 *     edit(work.worktree(), work.task().body());
 *     Fate fate = work.commitAndSubmit("Add login").await(Duration.ofMinutes(30));
 * }
 * }</pre>
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Work extends AutoCloseable {
    /**
     * Returns the task, as it was when the work was started or first asked.
     *
     * @throws NotAppliedException if the worktree was made for a plain lease on a branch
     */
    Task task();

    /** Returns what the worktree was made for. */
    Manifest manifest();

    /** Returns the worktree's root. */
    Path worktree();

    /** Returns the branch, which no other grant shares. */
    default String branch() {
        return manifest().branch();
    }

    /** Returns the fencing token, which never changes. */
    default Token token() {
        return manifest().token();
    }

    /** Returns when the lease runs out, by the store's clock, as of this handle's last renewal. */
    Instant expiresAt();

    /** Returns whether this handle's last request found the lease run out, and revived it. */
    boolean wasRevived();

    /** Returns the other holders' claims that overlapped this task's when it was started. */
    List<Overlap> overlaps();

    /** Returns why the task's last submission was rejected, as of {@link #task()}. */
    Optional<Rejection> lastRejection();

    /**
     * Returns all that is known of the task, in Markdown: what it asks for, what its dependencies reported, how each
     * earlier attempt ended, the last rejection with its output, and questions with their answers.
     *
     * @throws NotAppliedException if the worktree was made for a plain lease on a branch
     */
    String brief();

    /** Returns what was taken over from an earlier holder. */
    Optional<HandOver> handOver();

    /**
     * Adds a listener that is called once, on one of coord's threads, when the task is cancelled or goes to another
     * holder, or self-renewal is refused or ends at {@code max_hold}. It is called at once if that has happened, and never after a release has begun.
     *
     * @return this work
     */
    Work onLoss(Consumer<Refusal> listener);

    /** Extends the lease by its own TTL. */
    Outcome<Renewed> renew();

    /** Makes the lease last for {@code ttl} from now. */
    Outcome<Renewed> renew(Duration ttl);

    /** Merges the target's fresh tip in. Refused with {@code conflict}, which leaves the conflicts in the files. */
    Outcome<Synced> sync();

    /**
     * Commits all that has changed, if anything has, and returns the branch's tip. Refused with {@code conflict} for new
     * conflict markers, and for a conflict without markers whose file has been neither changed nor staged.
     */
    Outcome<CommitId> commit(String message);

    /**
     * Queues the branch's tip, in place of the task's open entry. The entry and its claims outlive the lease. Refused if
     * anything is uncommitted, {@code HEAD} is not on the branch, nothing is new, or a changed path is another holder's
     * exclusively; and if the change has conflict markers, or a submodule's pointer that is stale or that no clone can
     * follow. A refused submit leaves nothing pushed, and no pull request.
     */
    Outcome<Submission> submit();

    /** Commits and submits, as one request. */
    Outcome<Submission> submit(String commitMessage);

    /**
     * Does what {@link #submit(String)} does, for a caller that expects no refusal.
     *
     * @throws RefusedException if either step is refused
     */
    default Submission commitAndSubmit(String message) {
        return submit(message).orElseThrow();
    }

    /** Ends the lease, and returns when. The worktree is kept, and the task's next holder takes over what is in it. */
    Outcome<Instant> release();

    /** Releases the task after an attempt that failed. A task that keeps failing is parked. */
    Outcome<Instant> fail(String reason);

    /**
     * Ends the attempt and releases the task, in one commit. {@code done} first commits what is left, under the task's
     * title, and submits it; if that is refused, the task is still held. {@code nothing-to-do} with changes that have not
     * landed, and a split that cannot be made, are recorded as {@code failed}, with the reason. While the task waits to
     * land, only {@code done}, {@code failed} and {@code stopped} are taken.
     *
     * @return the attempt as it was recorded
     * @throws NotAppliedException if the worktree was made for a plain lease on a branch
     */
    Outcome<AttemptRecord> end(Ending ending);

    /** Stops renewing and lets go of the handle, but not of the task, for another process to {@linkplain Worker#resume resume}. */
    void detach();

    /**
     * Releases the task, unless the handle was resumed or detached. That is no failure, but a task that was neither
     * submitted nor ended goes behind the untried ones. Closing twice is harmless.
     */
    @Override
    void close();
}
