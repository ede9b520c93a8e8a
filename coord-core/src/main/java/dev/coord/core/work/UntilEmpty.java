package dev.coord.core.work;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Session;
import dev.coord.core.task.PoolRules;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.WaitingFor;
import dev.coord.task.TaskSettings;
import dev.coord.work.StartRequest;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a worker take the scheduler's choice again and again, until no task is ready or expected. */
public record UntilEmpty(WorkerParts parts, Session session, TaskWorker worker, String pool) {
    private static final Logger LOG = LoggerFactory.getLogger(UntilEmpty.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
    private static final Set<WaitingFor> NEED_SOMEBODY =
            Set.of(WaitingFor.PAUSED, WaitingFor.APPROVAL, WaitingFor.RED_TARGET, WaitingFor.DEPENDENCY);

    /** Returns how many attempts it made. Refused if a start is, for any reason but that nothing is ready. */
    public Outcome<Integer> run(StartRequest request, Consumer<AttemptResult> afterEach) {
        TaskSettings settings = parts.mechanisms().tasks();
        session.update(tx -> {
            PoolRules.resume(tx, pool, settings);
            return Outcome.ok(true);
        });
        Set<String> told = new HashSet<>();
        StartRequest next = request;
        boolean lastLook = false;
        int attempts = 0;
        while (true) {
            Outcome<AttemptResult> outcome = worker.runOne(next);
            Refusal refusal = outcome.refusal().orElse(null);
            if (refusal == null) {
                attempts++;
                afterEach.accept(outcome.orElseThrow());
                next = request;
                lastLook = false;
            } else if (refusal.code() != ErrorCode.NOTHING_READY) {
                // After ten failing tasks, the failures themselves are the answer.
                return attempts > 0 && Boolean.TRUE.equals(refusal.details().get("failingTasks"))
                        ? Outcome.ok(attempts)
                        : Outcome.refused(refusal);
            } else {
                boolean delayed = session.read(tx -> PoolRules.hasWork(tx, pool, request, settings));
                if (lastLook && !delayed) {
                    return Outcome.ok(attempts);
                }
                // The last landing may have come between the refusal and this question, so one more look follows.
                lastLook = !delayed && !parts.worker(session).expectsMoreWork();
                next = request.waitingUpTo(lastLook ? Duration.ZERO : BETWEEN_LOOKS);
                if (!lastLook) {
                    tellOfHeldEntries(told);
                }
            }
        }
    }

    /** Such a wait lasts until somebody acts, so it must not be silent. */
    private void tellOfHeldEntries(Set<String> told) {
        for (QueueEntry entry : parts.queues().open(session).status().open()) {
            if (entry.task() != null
                    && entry.waitingFor() != null
                    && NEED_SOMEBODY.contains(entry.waitingFor())
                    && told.add(entry.id() + " " + entry.waitingFor())) {
                LOG.warn("Waiting for task {} to land. {}", entry.task(), entry.waitingOn());
            }
        }
    }
}
