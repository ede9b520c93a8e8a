package dev.coord.runtime;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.OncePerGrant;
import dev.coord.queue.Submission;
import dev.coord.runtime.attempt.AttemptHandler;
import dev.coord.runtime.attempt.AttemptHandler.Ending;
import dev.coord.runtime.attempt.BestEffort;
import dev.coord.runtime.attempt.Brief;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import java.util.Optional;

/**
 * One attempt at a task that has been started: it calls the handler, submits or fails, and releases the work.
 *
 * @param commits whether coord does the Git work for the handler
 */
record TaskAttempt(Session session, AttemptHandler handler, boolean commits) {
    RunResult run(Work work) {
        boolean isFirst = false;
        try {
            Optional<Refusal> repeat = OncePerGrant.claim(session, work.token()).refusal();
            isFirst = repeat.isEmpty();
            return repeat.or(() -> work.renew().refusal())
                    .<RunResult>map(ended -> new RunResult.Lost(work.task().id(), ended))
                    .orElseGet(() -> finish(work, handle(work)));
        } finally {
            BestEffort.releaseIfPossible(isFirst ? work::close : work::detach);
        }
    }

    private Ending handle(Work work) {
        try {
            Outcome<Synced> synced = commits && work.lastRejection().isPresent() ? sync(work) : null;
            return handler.handle(work, Brief.of(work, synced));
        } catch (NotAppliedException e) {
            // What an earlier holder left may be the cause, and would then stop every later one too.
            if (e.code() != ErrorCode.INTERRUPTED && work.handOver().isPresent()) {
                work.fail(e.getMessage());
            }
            throw e;
        }
    }

    private RunResult finish(Work work, Ending ending) {
        TaskId task = work.task().id();
        if (ending instanceof Ending.Lost lost) {
            work.fail(lost.reason().message());
            return new RunResult.Lost(task, lost.reason());
        }
        if (ending instanceof Ending.Hung hung) {
            work.fail(hung.reason());
            return new RunResult.Hung(task);
        }
        if (ending instanceof Ending.Failed failed) {
            work.fail(failed.reason());
            return new RunResult.Failed(task, failed.status());
        }
        Outcome<Submission> submitted = submit(work);
        return submitted
                .refusal()
                .map(refusal -> notSubmitted(work, refusal))
                .orElseGet(() -> new RunResult.Submitted(task, submitted.orElseThrow()));
    }

    private static RunResult notSubmitted(Work work, Refusal refusal) {
        TaskId task = work.task().id();
        // Only the grant under which a task was done can still be released.
        if (work.fail(refusal.message()).isOk() && isDone(refusal)) {
            return new RunResult.Done(task);
        }
        return refusal.code() == ErrorCode.STALE_TOKEN
                ? new RunResult.Lost(task, refusal)
                : new RunResult.NotSubmitted(task, refusal);
    }

    /** Git or the remote may turn down this very work every time, so a fault is a failed attempt as a refusal is. */
    private Outcome<Submission> submit(Work work) {
        try {
            return commits ? work.submit(message(work)) : work.submit();
        } catch (NotAppliedException e) {
            if (e.code() == ErrorCode.INTERRUPTED) {
                throw e;
            }
            return Outcome.refused(Refusal.of(e));
        }
    }

    private static Outcome<Synced> sync(Work work) {
        Outcome<Synced> synced = work.sync();
        return synced.isRefused(ErrorCode.WOULD_LOSE_WORK)
                ? work.commit(message(work)).flatMap(head -> work.sync())
                : synced;
    }

    private static boolean isDone(Refusal refusal) {
        return TaskState.DONE
                .name()
                .equalsIgnoreCase(String.valueOf(refusal.details().get("state")));
    }

    private static String message(Work work) {
        Task task = work.task();
        return task.title().isBlank() ? task.id().value() : task.title();
    }
}
