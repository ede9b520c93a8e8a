package dev.coord.workflow.run;

import dev.coord.Limits;
import dev.coord.workflow.definition.Step;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Takes a command or a handler to its end, or to a question. A {@code once} step is only ever attempted from the phase
 * {@code READY}, which it is in at first, and again only when its effect was shown not to have happened.
 */
record CodePart(FencedRunWriter ledger, CodeRunner attempts, Part part) {
    void work(PartProgress saved) {
        PartProgress progress = saved;
        progress.endCommand(attempts.key());
        while (progress.needsRunner()) {
            if (progress.phase() == PartProgress.Phase.STARTED && progress.once()) {
                progress = settleDoubt(progress);
            } else if (progress.failure() != null
                    && progress.failures() >= part.step().retry().attempts()) {
                // A person has said that the last attempt did not happen.
                progress = record(progress.failed());
            } else {
                progress = attempt(progress);
            }
        }
    }

    private PartProgress attempt(PartProgress before) {
        Instant due = before.due();
        if (due != null) {
            ledger.await(Limits.LONGEST, (tx, at) -> tx.hasPassed(due));
        }
        PartProgress started = record(before.started(ledger.token(), null));
        try {
            return done(started, attempts.perform(started.failures() + 1));
        } catch (CodeRunner.Failure e) {
            PartProgress counted = started.counting(e.reason());
            if (!counted.once() || e.effect() == CodeRunner.Effect.NONE) {
                return retryOrFail(counted);
            }
            // A failure does not show that nothing happened: a deployment may time out after it went through.
            return e.effect() == CodeRunner.Effect.POSSIBLE ? record(counted) : ask(counted, e.reason());
        }
    }

    private PartProgress settleDoubt(PartProgress doubted) {
        String why = Objects.requireNonNullElse(doubted.failure(), "Its runner stopped while it ran.");
        if (part.step().verify() != null) {
            try {
                Optional<Map<String, Object>> output =
                        attempts.verify(doubted.failures() + (doubted.failure() == null ? 1 : 0));
                if (output.isPresent()) {
                    return done(doubted, output.get());
                }
                return doubted.failure() == null ? record(doubted.ready(null)) : retryOrFail(doubted);
            } catch (CodeRunner.Failure e) {
                why += " Its verify gave no answer: " + e.reason();
            }
        }
        return ask(doubted, why);
    }

    private PartProgress ask(PartProgress doubted, String why) {
        return record(doubted.asking(AnswerRules.inDoubt(part, doubted, attempts.key(), why)));
    }

    private PartProgress retryOrFail(PartProgress counted) {
        Step.Retry retry = part.step().retry();
        return ledger.record(
                part,
                (tx, at) -> counted.failures() < retry.attempts()
                        ? counted.ready(tx.after(retry.pauseAfter(counted.failures())))
                        : counted.failed());
    }

    private PartProgress done(PartProgress started, Map<String, Object> output) {
        return ledger.record(part, (tx, at) -> RunRules.done(at, started, output));
    }

    private PartProgress record(PartProgress progress) {
        return ledger.record(part, (tx, at) -> progress);
    }
}
