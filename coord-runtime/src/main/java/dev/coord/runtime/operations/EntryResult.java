package dev.coord.runtime.operations;

import dev.coord.CommitId;
import dev.coord.core.engine.Json;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.Rejection;
import dev.coord.queue.WaitingFor;
import dev.coord.task.TaskId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of the merge queue, as the doors show it. */
record EntryResult(
        EntryId entry,
        @Nullable TaskId task,
        String agent,
        String branch,
        CommitId commit,
        EntryState state,
        @Nullable WaitingFor waitingFor,
        @Nullable String waitingOn,
        Rejection.@Nullable Reason reason,
        @Nullable CommitId landedCommit,
        @Nullable String summary,
        @Nullable String log,
        List<String> files) {
    static EntryResult of(QueueEntry entry) {
        Rejection rejection = entry.rejection();
        return new EntryResult(
                entry.id(),
                entry.task(),
                entry.agent(),
                entry.branch(),
                entry.commit(),
                entry.state(),
                entry.waitingFor(),
                entry.waitingOn(),
                rejection == null ? null : rejection.reason(),
                entry.landedCommit(),
                rejection == null ? null : rejection.summary(),
                rejection == null ? null : rejection.log(),
                rejection == null ? List.of() : rejection.files());
    }

    String text() {
        String line = "Entry " + entry + " (" + (task == null ? branch : "task " + task) + ") is " + Json.word(state)
                + (landedCommit == null ? "." : " as " + landedCommit.abbreviated() + ".");
        return Stream.of(line, waitingOn, summary).filter(Objects::nonNull).collect(Collectors.joining("\n"));
    }
}
