package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.WRAPS_CHILD;
import static dev.coord.runtime.catalogue.Param.Form.COMMAND;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;
import static dev.coord.runtime.operations.WorkOperations.CLAIM;
import static dev.coord.runtime.operations.WorkOperations.EXCLUSIVE;
import static dev.coord.runtime.operations.WorkOperations.HERE;
import static dev.coord.runtime.operations.WorkOperations.SLUG;
import static dev.coord.runtime.operations.WorkOperations.TAG;
import static dev.coord.runtime.operations.WorkOperations.TASK;
import static dev.coord.runtime.operations.WorkOperations.WAIT;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.queue.QueueEntry;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.RunResult;
import dev.coord.runtime.TaskRunner;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.watch.Supervision;
import dev.coord.task.TaskId;
import dev.coord.work.StartRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code coord run}. */
final class RunOperation {
    record Run(
            @Param(value = TASK, form = POSITIONAL) @Nullable
            TaskId task,

            @Param(TAG) List<String> tag,
            @Param(WorkOperations.CAN) List<String> can,
            @Param(SLUG) @Nullable String slug,
            @Param(CLAIM) List<String> claim,
            @Param(EXCLUSIVE) boolean exclusive,

            @Param("How long the lease outlives a crash; 2m by default.") @Nullable
            Duration ttl,

            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,
            @Param(HERE) boolean here,

            @Param("Commit what the command leaves, so that it needs no access to Git.")
            boolean commit,

            @Param("Take task after task, until none is ready or expected.")
            boolean untilEmpty,

            @Param("If the command hangs, save its work, end it and start it again.")
            boolean supervise,

            @Param("How long a supervised command may give no sign of life; 15m by default.") @Nullable
            Duration maxSilence,

            @Param(
                    value = "The command, which gets COORD_TASK, COORD_TOKEN, COORD_BRIEF and COORD_RESULT.",
                    form = COMMAND)
            List<String> command) {}

    private RunOperation() {}

    static Operation<?, ?> define() {
        return Operation.named("run", "Take a task, run a command in its worktree, and submit if that succeeds.")
                .does(Run.class, RunOperation::run)
                .with(WRAPS_CHILD);
    }

    private static Outcome<Integer> run(Call call, Run in) {
        GitAgent agent = call.agent();
        StartRequest request = new WorkOperations.Start(
                        in.task, in.tag, in.can, in.slug, in.claim, in.exclusive, in.ttl, in.longestWait, in.here)
                .request(call, true);
        TaskRunner runner = TaskRunner.of(agent, in.command);
        if (in.commit) {
            runner.committing();
        }
        if (in.supervise) {
            Supervision terms = call.coord().settings().watch().supervision();
            runner.supervised(in.maxSilence == null ? terms : terms.withSilence(in.maxSilence));
        } else if (in.maxSilence != null) {
            throw NotAppliedException.invalid("--max-silence has no effect without --supervise.", "Give both.");
        }
        if (in.untilEmpty) {
            return runner.runUntilEmpty(request, result -> call.note(text(result)))
                    .map(runner::exitStatus);
        }
        return runner.run(request).map(result -> {
            call.note(text(result));
            return result.exitStatus();
        });
    }

    private static String text(RunResult result) {
        String task = "Task " + result.task();
        if (result instanceof RunResult.Submitted submitted) {
            QueueEntry entry = submitted.submission().entry();
            return task + " is submitted as " + entry.id() + "."
                    + (entry.waitingOn() == null ? "" : " " + entry.waitingOn());
        }
        if (result instanceof RunResult.Done) {
            return task + " is done.";
        }
        if (result instanceof RunResult.Reported reported) {
            return EndingOperations.text(reported.attempt());
        }
        if (result instanceof RunResult.Hung) {
            return task + " is released with its work kept: the command kept hanging.";
        }
        if (result instanceof RunResult.Failed failed) {
            return task + " is released with its work kept: the command exited with status " + failed.status() + ".";
        }
        return result instanceof RunResult.Lost lost
                ? task + " was lost. " + lost.reason().message()
                : task + " is released with its work kept, and not submitted. "
                        + ((RunResult.NotSubmitted) result).reason().message();
    }
}
