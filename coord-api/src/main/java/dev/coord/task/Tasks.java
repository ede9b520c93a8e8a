package dev.coord.task;

import dev.coord.Outcome;
import dev.coord.Token;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The backlog of one repository. An unknown task is {@code not-found}, and a cycle is {@code invalid} and shown.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Tasks {
    /** Adds a task. Adding the very same task again changes nothing; another task under its id is invalid. */
    Task add(TaskSpec task);

    /**
     * Adds tasks that may depend on each other in any order, and returns how many were new. All are checked before any
     * is added. A large list takes several commits, dependencies first; after a crash, add it again.
     */
    int addAll(List<TaskSpec> tasks);

    /** Replaces what a task asks for. Refused while it is held or submitted, and once it is finished. */
    Outcome<Task> update(TaskSpec task);

    /** Returns a task. */
    Task get(TaskId task);

    /** Returns a task, if there is one. */
    Optional<Task> find(TaskId task);

    /** Returns every task, finished ones too, oldest first. */
    List<Task> list();

    /** Returns the tasks that are neither done nor cancelled, oldest first. */
    List<Task> unfinished();

    /** Returns a task once it is done, cancelled or parked, or as it is when the timeout runs out. */
    Task await(TaskId task, Duration timeout);

    /**
     * Returns what the scheduler would start for this agent, among the tasks that have all these tags, and changes
     * nothing. Refused with {@code nothing-ready}.
     */
    Outcome<Choice> next(String... tags);

    /** Cancels a task: its holder's token goes stale, and its entry is withdrawn. Too late once that is landing. */
    Outcome<Task> cancel(TaskId task);

    /** Marks a task that nobody holds as done, with no landing. */
    Outcome<Task> complete(TaskId task);

    /** Marks a task as done, with no landing, for the holder of its token. */
    Outcome<Task> complete(TaskId task, Token token);

    /** Makes a parked or cancelled task available again, with its failures forgotten. */
    Outcome<Task> retry(TaskId task);
}
