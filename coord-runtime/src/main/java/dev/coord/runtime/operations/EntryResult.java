package dev.coord.runtime.operations;

import dev.coord.CommitId;
import dev.coord.core.json.Json;
import dev.coord.queue.Consent;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.queue.PullRequest;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.Rejection;
import dev.coord.queue.Review;
import dev.coord.queue.WaitingFor;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the merge queue, as every door shows it.
 *
 * @param log the path of the failed check's whole output, on the merger's machine
 * @param output the end of that output, when it was asked for
 */
public record EntryResult(
        EntryId entry,
        @Nullable TaskId task,
        String agent,
        String branch,
        String target,
        CommitId commit,
        String title,
        int priority,
        EntryState state,
        @Nullable WaitingFor waitingFor,
        @Nullable String waitingOn,
        Consent consent,
        List<Review> reviews,
        @Nullable PullRequest pullRequest,
        @Nullable CommitId candidate,
        @Nullable CommitId landedCommit,
        Rejection.@Nullable Reason reason,
        @Nullable String summary,
        List<String> files,
        @Nullable String log,
        List<String> recovery,
        @Nullable String output,
        Instant submittedAt,
        @Nullable Instant finishedAt) {

    /** Returns an entry's result. */
    public static EntryResult of(QueueEntry entry) {
        return of(entry, null);
    }

    static EntryResult of(QueueEntry entry, @Nullable String output) {
        Optional<Rejection> rejection = Optional.ofNullable(entry.rejection());
        return new EntryResult(
                entry.id(),
                entry.task(),
                entry.agent(),
                entry.branch(),
                entry.target(),
                entry.commit(),
                entry.title(),
                entry.priority(),
                entry.state(),
                entry.waitingFor(),
                entry.waitingOn(),
                entry.consent(),
                entry.reviews(),
                entry.pullRequest(),
                entry.candidate(),
                entry.landedCommit(),
                rejection.map(Rejection::reason).orElse(null),
                rejection.map(Rejection::summary).orElse(null),
                rejection.map(Rejection::files).orElse(List.of()),
                rejection.map(Rejection::log).orElse(null),
                rejection.map(Rejection::recovery).orElse(List.of()),
                output,
                entry.submittedAt(),
                entry.finishedAt());
    }

    /** Returns entries as a table, one to a line. */
    public static String table(List<EntryResult> entries, String ifEmpty) {
        return TextTable.of(
                entries,
                ifEmpty,
                "ENTRY STATE DETAIL AGENT WORK TITLE",
                each -> TextTable.cells(each.entry, each.state, each.detail(), each.agent, each.work(), each.title));
    }

    /** Returns the entry for people: how it stands, and what to do next. */
    public String text() {
        List<String> lines = new ArrayList<>();
        lines.add("Entry " + entry + " (" + work() + " at " + commit.abbreviated() + ", by " + agent + ") "
                + (landedCommit != null
                        ? "landed on " + target + " as " + landedCommit.abbreviated()
                        : (state.isOpen() ? "is " : "was ") + Json.word(state))
                + ".");
        if (pullRequest != null) {
            lines.add("Pull request: " + pullRequest.url());
        }
        reviews.stream().filter(Review::approves).forEach(review -> lines.add(review.reviewer() + " approves."));
        Stream.of(waitingOn, summary).filter(Objects::nonNull).forEach(lines::add);
        if (waitingFor == WaitingFor.CHECK) {
            lines.add("Candidate: " + candidate);
        }
        if (log != null) {
            lines.add("Whole output: " + log);
        }
        if (!recovery.isEmpty()) {
            lines.add("To recover:");
            recovery.forEach(command -> lines.add("  " + command));
        }
        if (output != null) {
            lines.add(output.isEmpty() ? "No check has rejected it, so it has no log." : "\n" + output.stripTrailing());
        }
        return String.join("\n", lines);
    }

    private String work() {
        return task != null ? "task " + task : branch;
    }

    private String detail() {
        if (waitingFor != null) {
            return "waits: " + Json.word(waitingFor);
        }
        if (reason != null) {
            return Json.word(reason);
        }
        return landedCommit == null ? "" : landedCommit.abbreviated();
    }
}
