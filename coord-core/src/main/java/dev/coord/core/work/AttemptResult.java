package dev.coord.core.work;

import dev.coord.Refusal;
import dev.coord.task.AttemptRecord;
import dev.coord.task.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * What became of an attempt that a worker ran.
 *
 * @param attempt as it is stored; null only if the start was a repeat, whose grant had ended
 * @param notSubmitted why its work was refused, though the handler succeeded
 * @param loss why its grant was void before the worker could end it
 * @param finishedByHandler whether the handler had itself completed the task, or seen it land
 */
public record AttemptResult(
        TaskId task,
        @Nullable AttemptRecord attempt,
        @Nullable Refusal notSubmitted,
        @Nullable Refusal loss,
        boolean finishedByHandler) {
    static AttemptResult lost(TaskId task, Refusal why) {
        return new AttemptResult(task, null, null, why, false);
    }
}
