package dev.coord.work;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import java.nio.file.Path;
import java.time.Duration;

/**
 * How an agent takes tasks and gets worktrees for them. It is cheap, and safe for many threads.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Worker {
    /**
     * Grants a task, a new branch, its lease and its claims in one commit, and then makes the worktree. It starts from
     * what the task's last holder left, committed or not, and otherwise from the target's fresh tip.
     *
     * <p>Refused with {@code held} while the task has a live holder, even one of the same name; with {@code blocked},
     * {@code overlap} or {@code nothing-ready}; and with {@code held} too if the agent holds another task and
     * {@code worktrees.per_task} is off.
     *
     * @return work whose lease renews itself until it is closed, or {@code max_hold} is up
     * @throws NotAppliedException if the worktree cannot be made; nothing is left of it, and the task is free again. Where
     *     the scheduler chose a task that has earlier work, that counts as a failed attempt and it chooses again
     */
    Outcome<Work> start(StartRequest request);

    /** Starts this task, which is created if it is new. */
    default Outcome<Work> start(String task) {
        return start(StartRequest.task(task));
    }

    /** Starts the scheduler's choice, and waits for one to become ready. */
    default Outcome<Work> startNext(Duration wait) {
        return start(StartRequest.next().waitingUpTo(wait));
    }

    /**
     * Returns the work in the worktree around a directory, with the token of its manifest and under its agent's name.
     * The handle does not renew itself, and closing it releases nothing. If this agent carries a request id, the
     * handle's request has it.
     *
     * @throws NotAppliedException if the directory is in no worktree of coord's
     */
    Work resume(Path directory);

    /** Returns whether a task may become ready through work that is under way: one is held, or a live merger has one to land. */
    boolean expectsMoreWork();

    /** Returns the worktrees of this repository on this machine. */
    Worktrees worktrees();
}
