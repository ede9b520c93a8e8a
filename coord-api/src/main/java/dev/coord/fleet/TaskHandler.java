package dev.coord.fleet;

import dev.coord.task.Ending;

/**
 * Does the work of one attempt in its worktree. The worker does all else: it takes the task, writes the brief, keeps the
 * lease alive, commits and submits, and records the ending.
 *
 * <p><b>Threads.</b> A pool calls its handler on one thread for each attempt, several at once.
 *
 * <p><b>Blocking.</b> It may block for as long as the work takes. When the attempt must stop, its thread is interrupted.
 *
 * <p><b>Failure.</b> Whatever it throws is a failed attempt, and the next attempt is told the exception.
 *
 * <pre>{@code
 * TaskHandler handler = attempt -> {
 *     edit(attempt.worktree(), attempt.brief());
 *     return Ending.done("Added the page.");
 * };
 * }</pre>
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface TaskHandler {
    /** Works on a task, and says how that ended. */
    Ending handle(Attempt attempt) throws Exception;
}
