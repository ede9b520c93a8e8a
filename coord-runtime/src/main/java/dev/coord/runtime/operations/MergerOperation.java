package dev.coord.runtime.operations;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.json.Json;
import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import dev.coord.event.Subscription;
import dev.coord.queue.Check;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerOptions;
import dev.coord.queue.MergerReport;
import dev.coord.queue.WaitingFor;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.text.ShellWords;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code coord queue run}. */
final class MergerOperation {
    private static final String WAITING = "Waiting for entries";

    record Run(
            @Param("Return once no entry can advance.") boolean untilEmpty,

            @Param("How many candidates to check at once.") @Nullable
            Integer slots,

            @Param("How long others wait for this merger if it dies; 30s by default.") @Nullable
            Duration ttl,

            @Param("A command that replaces the configured checks.")
            List<String> check,

            @Param(QueueOperations.TARGET) @Nullable String target) {}

    private MergerOperation() {}

    static Operation<?, ?> define() {
        return Operation.named("queue run", "Be the merger, or stand by while another is.")
                .does(Run.class, MergerOperation::run)
                .text(report -> "Landed " + report.landed() + ", rejected " + report.rejected() + ", check runs "
                        + report.checkRuns() + ".");
    }

    private static Outcome<MergerReport> run(Call call, Run in) {
        MergeQueue queue = QueueOperations.queue(call, in.target);
        MergerOptions options = options(in);
        EventLog log = call.agent().events();
        EventQuery news = EventQuery.all().sources("queue").after(log.lastSeq());
        Subscription narration = log.subscribe(news, event -> narrate(call, queue, event));
        MergerReport report;
        try (narration;
                Merger merger = queue.startMerger(options)) {
            if (!merger.isActive()) {
                call.note("Another merger holds " + queue.target() + ", so this one stands by.");
            }
            report = merger.awaitIdle(Limits.LONGEST).orElseThrow();
            if (!in.untilEmpty) {
                call.progress(WAITING);
                report = merger.awaitStop();
            }
        }
        log.stream(news.after(narration.cursor())).forEach(event -> narrate(call, queue, event));
        call.progress("");
        if (report.paused() != null) {
            return Outcome.refused(new Refusal(
                    ErrorCode.PAUSED,
                    "The queue is paused: " + report.paused(),
                    "When that is settled: coord queue resume",
                    Json.plain(report)));
        }
        queue.status().open().stream()
                .filter(entry -> entry.waitingFor() != null && entry.waitingFor() != WaitingFor.MERGER)
                .forEach(entry -> call.narrate(entry.id() + " waits. " + entry.waitingOn()));
        return Outcome.ok(report);
    }

    private static MergerOptions options(Run in) {
        MergerOptions options = in.ttl == null ? MergerOptions.DEFAULT : MergerOptions.DEFAULT.withTtl(in.ttl);
        if (!in.check.isEmpty()) {
            options = options.withChecks(
                    in.check.stream().map(ShellWords::split).map(Check::command).toArray(Check[]::new));
        }
        return in.slots == null ? options : options.withSlots(in.slots);
    }

    private static void narrate(Call call, MergeQueue queue, Event event) {
        if (!event.text("target").equals(Optional.of(queue.target()))) {
            return;
        }
        Function<String, String> field = name -> event.text(name).orElse("");
        String entry = field.apply("entry") + " ("
                + event.text("task").map(task -> "task " + task).orElse(field.apply("branch")) + ")";
        switch (event.kind()) {
            case EventKinds.CHECK_STARTED ->
                call.progress("Checking " + field.apply("entries").replace("[]", queue.target() + " itself"));
            case EventKinds.CHECK_FINISHED, EventKinds.CHECK_CANCELLED -> call.progress(WAITING);
            case EventKinds.ENTRY_LANDED ->
                call.narrate(entry + " landed as " + new CommitId(field.apply("landedCommit")).abbreviated() + ".");
            case EventKinds.ENTRY_REJECTED ->
                call.narrate(entry + " was rejected. "
                        + field.apply("summary").lines().findFirst().orElse(""));
            case EventKinds.CHECK_FLAKED ->
                call.narrate("The check " + field.apply("check") + " failed and then passed on one commit.");
            case EventKinds.TARGET_RED ->
                call.narrate(queue.target() + " is red. "
                        + field.apply("summary").lines().findFirst().orElse(""));
            case EventKinds.QUEUE_PAUSED ->
                call.narrate(
                        "Paused: " + field.apply("reason").lines().findFirst().orElse(""));
            case EventKinds.QUEUE_RESUMED -> call.narrate("Resumed.");
            default -> {}
        }
    }
}
