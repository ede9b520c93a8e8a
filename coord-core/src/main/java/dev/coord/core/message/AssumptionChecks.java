package dev.coord.core.message;

import static java.util.Objects.requireNonNull;

import dev.coord.NotAppliedException;
import dev.coord.Remedy;
import dev.coord.core.engine.Tx;
import dev.coord.core.json.Json;
import dev.coord.core.message.MessageRecord.Premise;
import dev.coord.core.queue.EntryFacts;
import dev.coord.core.task.TaskRules;
import dev.coord.lease.Grant;
import dev.coord.message.Assumption;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.task.TaskId;
import java.util.Optional;

/** Fixes what a message assumes when it is sent, and tests that when it is read. */
final class AssumptionChecks {
    private AssumptionChecks() {}

    static Premise fix(Tx tx, Assumption assumption) {
        Optional<Grant> holder =
                assumption.kind() == Assumption.Kind.TASK_HOLDER ? holder(tx, assumption) : Optional.empty();
        String now = assumption.kind() == Assumption.Kind.TASK_HOLDER
                ? holder.map(Grant::agent).orElse("")
                : entry(tx, assumption)
                        .orElseThrow(() -> NotAppliedException.notFound(
                                "There is no entry " + assumption.subject() + ".",
                                Remedy.of("See the entries", "queue list")))
                        .commit()
                        .value();
        String value = assumption.value() == null ? now : assumption.value();
        return new Premise(
                new Assumption(assumption.kind(), assumption.subject(), value),
                holder.filter(grant -> grant.agent().equals(value))
                        .map(Grant::token)
                        .orElse(null));
    }

    /** Returns how things are now, if that is not as it was assumed. */
    static Optional<String> change(Tx tx, Premise premise) {
        Assumption assumed = premise.assumption();
        String was = requireNonNull(assumed.value());
        if (assumed.kind() == Assumption.Kind.TASK_HOLDER) {
            Optional<Grant> holder = holder(tx, assumed);
            boolean same = holder.map(grant -> grant.agent().equals(was)
                            && (premise.token() == null || premise.token().equals(grant.token())))
                    .orElse(was.isEmpty());
            String now = holder.map(grant -> "has since been granted to " + grant.agent())
                    .orElseGet(() -> "is now "
                            + Json.word(TaskRules.state(tx, new TaskId(assumed.subject()))
                                    .orElseThrow()));
            return same
                    ? Optional.empty()
                    : Optional.of("It assumes that " + (was.isEmpty() ? "nobody" : was) + " holds task "
                            + assumed.subject() + ", which " + now + ".");
        }
        Optional<EntryFacts> entry = entry(tx, assumed);
        boolean same = entry.filter(facts -> facts.commit().value().equals(was)
                        && (facts.state().isOpen() || facts.state() == EntryState.LANDED))
                .isPresent();
        String now = entry.map(facts -> facts.commit().value().equals(was)
                        ? "is now " + Json.word(facts.state())
                        : "has commit " + facts.commit().abbreviated())
                .orElse("is no longer known");
        return same
                ? Optional.empty()
                : Optional.of("It assumes that entry " + assumed.subject() + " lands "
                        + was.substring(0, Math.min(10, was.length())) + ", but that entry " + now + ".");
    }

    private static Optional<Grant> holder(Tx tx, Assumption assumption) {
        return TaskRules.holder(tx, new TaskId(assumption.subject()));
    }

    private static Optional<EntryFacts> entry(Tx tx, Assumption assumption) {
        return EntryFacts.find(tx, new EntryId(assumption.subject()));
    }
}
