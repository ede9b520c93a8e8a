package dev.coord.core.task;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stored task.
 *
 * @param spec with an empty body, which is stored apart
 * @param order its place among the tasks by age
 * @param unblocks how many tasks come after it, directly or not
 * @param branches those of its grants, newest first
 */
record TaskRecord(
        TaskSpec spec,
        long order,
        TaskState state,
        List<TaskId> waitingFor,
        int unblocks,
        int failures,
        List<String> branches,
        @Nullable LatestGrant holding,
        @Nullable EntryId entry,
        @Nullable Rejection lastRejection,
        @Nullable CommitId landedCommit) {
    static TaskRecord create(TaskSpec spec, long order) {
        return new TaskRecord(
                spec.withBody(""), order, TaskState.READY, List.of(), 0, 0, List.of(), null, null, null, null);
    }

    TaskId id() {
        return spec.id();
    }

    boolean isFinished() {
        return state == TaskState.DONE || state == TaskState.CANCELLED;
    }

    boolean isActive() {
        return state == TaskState.HELD || state == TaskState.SUBMITTED;
    }

    /** Returns whether its last holder may still come back. */
    boolean isLapsed() {
        return !isActive() && !isFinished() && holding != null && !holding.released();
    }

    LatestGrant lastHolding() {
        return requireNonNull(holding);
    }

    Task toTask(String body, @Nullable Instant expiresAt) {
        return new Task(
                id(),
                state,
                spec.title(),
                body,
                spec.after(),
                waitingFor,
                spec.priority(),
                spec.tags(),
                spec.claims(),
                spec.exclusive(),
                failures,
                holding == null ? null : holding.lease().agent(),
                holding == null ? null : holding.branch(),
                expiresAt,
                entry,
                lastRejection,
                landedCommit);
    }

    /** Returns a changed copy. A task that is ready or blocked becomes whichever its dependencies make it. */
    TaskRecord edit(Consumer<Draft> change) {
        Draft draft = new Draft(this);
        change.accept(draft);
        TaskState newState = draft.state;
        if (newState == TaskState.READY || newState == TaskState.BLOCKED) {
            newState = draft.waitingFor.isEmpty() ? TaskState.READY : TaskState.BLOCKED;
        }
        return new TaskRecord(
                draft.spec,
                order,
                newState,
                List.copyOf(draft.waitingFor),
                draft.unblocks,
                draft.failures,
                List.copyOf(draft.branches),
                draft.holding,
                draft.entry,
                draft.lastRejection,
                draft.landedCommit);
    }

    /** The fields that change. */
    static final class Draft {
        TaskSpec spec;
        TaskState state;
        final List<TaskId> waitingFor;
        int unblocks;
        int failures;
        final List<String> branches;

        @Nullable
        LatestGrant holding;

        @Nullable
        EntryId entry;

        @Nullable
        Rejection lastRejection;

        @Nullable
        CommitId landedCommit;

        private Draft(TaskRecord task) {
            spec = task.spec;
            state = task.state;
            waitingFor = new ArrayList<>(task.waitingFor);
            unblocks = task.unblocks;
            failures = task.failures;
            branches = new ArrayList<>(task.branches);
            holding = task.holding;
            entry = task.entry;
            lastRejection = task.lastRejection;
            landedCommit = task.landedCommit;
        }
    }
}
