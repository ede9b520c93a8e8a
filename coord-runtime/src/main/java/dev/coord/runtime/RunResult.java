package dev.coord.runtime;

import dev.coord.Refusal;
import dev.coord.queue.Submission;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.TaskId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How one attempt at a task ended. Whatever the command wrote is kept for the task's next holder. */
public sealed interface RunResult {
    /** The exit status for a grant that was lost or never given: a temporary failure, as {@code sysexits.h} has it. */
    int NO_GRANT = 75;

    /** Returns the task. */
    TaskId task();

    /** The command succeeded, and its work is in the merge queue. */
    record Submitted(TaskId task, Submission submission) implements RunResult {}

    /** The command succeeded, and had itself completed the task, seen it land or reported nothing to do. */
    record Done(TaskId task) implements RunResult {}

    /** The command succeeded, but its work was refused. */
    record NotSubmitted(TaskId task, Refusal reason) implements RunResult {}

    /** The command has reported a question, a split, a postponement or a failure, in its result file or by a call. */
    record Reported(TaskId task, AttemptRecord attempt) implements RunResult {}

    /** The command failed. */
    record Failed(TaskId task, int status) implements RunResult {}

    /** The command hung under {@linkplain TaskRunner#supervised() supervision}, and again after each relaunch. */
    record Hung(TaskId task) implements RunResult {}

    /** The grant was lost, and the command was ended if it still ran. */
    record Lost(TaskId task, Refusal reason) implements RunResult {}

    /** Returns the status with which {@code coord run} exits. */
    default int exitStatus() {
        if (this instanceof Failed failed) {
            return failed.status();
        }
        if (this instanceof NotSubmitted refused) {
            return refused.reason().code().exitStatus();
        }
        if (this instanceof Reported reported) {
            return reported.attempt().ending() == Ending.Kind.FAILED ? 1 : 0;
        }
        return this instanceof Lost || this instanceof Hung ? NO_GRANT : 0;
    }

    /** Returns 0 if each task's last attempt has that status, and else the status of one that has not. */
    static int overallStatus(List<RunResult> attempts) {
        Map<TaskId, Integer> last = new LinkedHashMap<>();
        attempts.forEach(attempt -> last.put(attempt.task(), attempt.exitStatus()));
        return last.values().stream().filter(status -> status != 0).findFirst().orElse(0);
    }
}
