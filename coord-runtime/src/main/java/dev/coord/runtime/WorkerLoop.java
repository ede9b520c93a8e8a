package dev.coord.runtime;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.WaitingFor;
import dev.coord.task.TaskId;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import dev.coord.work.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes tasks, and makes an attempt at each. It starts no process and touches no file. */
record WorkerLoop(Worker worker, Supplier<MergeQueue> queue, TaskAttempt attempt) {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
    private static final int MOST_TASKS_FAILED_IN_A_ROW = 10;
    private static final Set<WaitingFor> NEED_SOMEBODY =
            Set.of(WaitingFor.PAUSED, WaitingFor.APPROVAL, WaitingFor.RED_TARGET, WaitingFor.DEPENDENCY);

    Outcome<RunResult> runOne(StartRequest request) {
        Outcome<Work> started = worker.start(request);
        // Only a repeated request is refused so: its first answer was a grant that has ended since.
        return started.refusal()
                .filter(refusal -> refusal.code() == ErrorCode.STALE_TOKEN)
                .map(ended -> Outcome.<RunResult>ok(new RunResult.Lost(
                        new TaskId(String.valueOf(ended.details().get("task"))), ended)))
                .orElseGet(() -> started.map(attempt::run));
    }

    Outcome<List<RunResult>> runUntilEmpty(StartRequest request, Consumer<RunResult> afterEach) {
        List<RunResult> results = new ArrayList<>();
        Set<TaskId> failing = new HashSet<>();
        Set<String> told = new HashSet<>();
        StartRequest next = request;
        boolean lastLook = false;
        while (true) {
            Outcome<Work> outcome = worker.start(next);
            if (outcome instanceof Outcome.Ok<Work> started) {
                RunResult result = attempt.run(started.value());
                results.add(result);
                afterEach.accept(result);
                if (result.exitStatus() == 0) {
                    failing.clear();
                } else if (failing.add(result.task()) && failing.size() == MOST_TASKS_FAILED_IN_A_ROW) {
                    LOG.warn("The command has failed at {} tasks in a row, so it is given no more.", failing.size());
                    return Outcome.ok(List.copyOf(results));
                }
                next = request;
                lastLook = false;
            } else if (!outcome.isRefused(ErrorCode.NOTHING_READY)) {
                return Outcome.refused(outcome.refusal().orElseThrow());
            } else if (lastLook) {
                return Outcome.ok(List.copyOf(results));
            } else {
                // The last landing may have come between the refusal and this question, so one more look follows.
                lastLook = !worker.expectsMoreWork();
                next = request.waitingUpTo(lastLook ? Duration.ZERO : BETWEEN_LOOKS);
                if (!lastLook) {
                    tellOfHeldEntries(told);
                }
            }
        }
    }

    /** Such a wait lasts until somebody acts, so it must not be silent. */
    private void tellOfHeldEntries(Set<String> told) {
        for (QueueEntry entry : queue.get().status().open()) {
            if (entry.task() != null
                    && entry.waitingFor() != null
                    && NEED_SOMEBODY.contains(entry.waitingFor())
                    && told.add(entry.id() + " " + entry.waitingFor())) {
                LOG.warn("Waiting for task {} to land. {}", entry.task(), entry.waitingOn());
            }
        }
    }
}
