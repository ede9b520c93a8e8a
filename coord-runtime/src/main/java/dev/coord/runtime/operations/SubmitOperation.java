package dev.coord.runtime.operations;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.core.json.Json;
import dev.coord.queue.Fate;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.Rejection;
import dev.coord.queue.Submission;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.task.TaskId;
import dev.coord.work.Work;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code coord submit}. */
final class SubmitOperation {
    record Submit(
            @Param(CallersWork.TASK) @Nullable TaskId task,

            @Param("Commit all changes first, with this message.") @Nullable
            String commit,

            @Param("Submit a branch that nobody leases and that no task was granted, in place of your task.") @Nullable
            String branch,

            @Param("Submit the pull request with this number, in place of your task.") @Nullable
            Integer pr,

            @Param("With --branch or --pr, a target other than the usual one.") @Nullable
            String target,

            @Param(value = "How long to wait for it to land.", name = "wait") @Nullable
            Duration longestWait) {}

    record Submitted(@JsonUnwrapped EntryResult result, boolean revived) {}

    private SubmitOperation() {}

    static Operation<?, ?> define() {
        return Operation.named("submit", "Put your work in the merge queue. It lands without you once its checks pass.")
                .does(Submit.class, SubmitOperation::submit)
                .with(Operation.Trait.TOOL)
                .text(submitted -> (submitted.revived ? "The lease had run out, and is revived.\n" : "")
                        + submitted.result.text());
    }

    private static Outcome<Submitted> submit(Call call, Submit in) {
        if (in.branch != null || in.pr != null) {
            if (in.commit != null || in.task != null || (in.branch != null && in.pr != null)) {
                throw NotAppliedException.invalid(
                        "--branch and --pr each submit what they name as it is, and go with neither the other, --commit nor --task.",
                        "Leave one of them out.");
            }
            MergeQueue queue = QueueOperations.queue(call, in.target);
            return (in.branch != null
                            ? queue.submit(in.branch)
                            : queue.submitPullRequest(Objects.requireNonNull(in.pr)))
                    .flatMap(submission -> follow(call, submission, in.longestWait, false));
        }
        if (in.target != null) {
            throw NotAppliedException.invalid(
                    "A task's work goes to the usual target.", "Leave --target out, or give --branch or --pr.");
        }
        Work work = CallersWork.require(call, in.task);
        return (in.commit == null ? work.submit() : work.submit(in.commit))
                .flatMap(submission -> follow(call, submission, in.longestWait, work.wasRevived()));
    }

    private static Outcome<Submitted> follow(
            Call call, Submission submission, @Nullable Duration longestWait, boolean revived) {
        if (longestWait == null) {
            return Outcome.ok(new Submitted(EntryResult.of(submission.entry()), revived));
        }
        QueueEntry queued = submission.entry();
        call.progress("Waiting for " + queued.id() + " to land. " + Objects.toString(queued.waitingOn(), ""));
        Fate fate = submission.await(call.bounded(longestWait));
        EntryResult entry = EntryResult.of(fate.entry());
        Map<String, Object> details = Json.plain(entry);
        if (fate instanceof Fate.Rejected rejected) {
            Rejection why = rejected.rejection();
            return Outcome.refused(new Refusal(
                    ErrorCode.REJECTED,
                    queued.id() + " was rejected. " + why.summary(),
                    why.recovery().isEmpty() ? "Mend it, and submit again." : String.join("\n", why.recovery()),
                    details));
        }
        if (fate instanceof Fate.Withdrawn) {
            return Outcome.refused(new Refusal(
                    ErrorCode.REJECTED,
                    queued.id() + " was withdrawn or replaced.",
                    "Submit again if it is still wanted.",
                    details));
        }
        if (fate instanceof Fate.Unknown) {
            Remedy follow = Remedy.of("Follow it", "queue show").on(queued.id());
            return Outcome.refused(new Refusal(
                    ErrorCode.UNKNOWN,
                    (queued.id() + " has not landed yet, and stays in the queue. "
                                    + Objects.toString(fate.entry().waitingOn(), ""))
                            .strip(),
                    follow.hint(),
                    details,
                    follow));
        }
        return Outcome.ok(new Submitted(entry, revived));
    }
}
