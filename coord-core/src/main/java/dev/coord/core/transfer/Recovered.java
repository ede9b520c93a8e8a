package dev.coord.core.transfer;

import dev.coord.task.TaskId;
import java.util.List;

/**
 * What the recovery of a store did.
 *
 * @param revision every later token is higher than this
 * @param grantsEnded how many tasks, claims and other leases were released
 * @param tasksLanded the tasks that are now done, since the target showed that they had landed
 */
public record Recovered(long revision, int grantsEnded, List<TaskId> tasksLanded) {
    public Recovered {
        tasksLanded = List.copyOf(tasksLanded);
    }
}
