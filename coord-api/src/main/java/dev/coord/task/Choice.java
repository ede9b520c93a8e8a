package dev.coord.task;

import java.util.List;

/**
 * The task that the scheduler would start now.
 *
 * @param reasons why this one, in sentences
 * @param passedOver the tasks that rank higher but were not chosen, each with its reason; 20 at most
 */
public record Choice(Task task, List<String> reasons, List<PassedOver> passedOver) {
    /** A ready task that should not start yet. */
    public record PassedOver(TaskId task, String reason) {}
}
