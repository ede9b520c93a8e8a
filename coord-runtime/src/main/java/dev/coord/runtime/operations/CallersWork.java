package dev.coord.runtime.operations;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Call;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.work.Work;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The work that a call means: one that its connection holds, or that of the worktree in which its command runs. */
final class CallersWork {
    static final String TASK = "Which of the tasks that you hold; needed only if there are several.";

    private CallersWork() {}

    /** Gives new work to the connection, if there is one, and drops the handles whose grants are over. */
    static void keep(Call call, Work work) {
        call.heldGrants().ifPresent(heldGrants -> {
            heldGrants.keep(work.task().id(), work);
            heldGrants.all(Work.class).stream()
                    .filter(other -> !other.token().equals(work.token()))
                    .filter(other -> !call.coord().settings().work().perTask()
                            || call.agent().tasks().get(other.task().id()).state() == TaskState.DONE)
                    .forEach(other -> forget(call, other));
        });
    }

    static void forget(Call call, Work work) {
        call.heldGrants()
                .flatMap(heldGrants -> heldGrants.take(work.task().id(), Work.class))
                .ifPresent(Work::close);
    }

    static Optional<Work> find(Call call, TaskId task) {
        if (call.isConnection()) {
            return call.heldGrants().orElseThrow().get(task, Work.class);
        }
        // Tasks need no repository, and outside one there is no worktree to look in.
        return GitCoord.checkoutAround(call.directory())
                .flatMap(checkout -> call.agent().worktrees().find(call.directory()))
                .filter(worktree -> task.equals(worktree.manifest().task()))
                .map(worktree -> call.agent().resume(worktree.path()));
    }

    static Work require(Call call, @Nullable TaskId task) {
        if (task != null) {
            return find(call, task)
                    .orElseThrow(() -> call.isConnection()
                            ? notHeld("This connection does not hold task " + task + ".")
                            : NotAppliedException.invalid(
                                    call.directory() + " is not in a worktree of task " + task + ".",
                                    "Go there first; coord worktree list shows them all."));
        }
        if (!call.isConnection()) {
            return call.agent().resume(call.directory());
        }
        List<Work> held = call.heldGrants().orElseThrow().all(Work.class);
        if (held.size() > 1) {
            throw NotAppliedException.invalid(
                    "This connection holds several tasks: "
                            + held.stream()
                                    .map(work -> work.task().id().value())
                                    .collect(Collectors.joining(", ")) + ".",
                    "Name one as task.");
        }
        return held.stream().findFirst().orElseThrow(() -> notHeld("This connection holds no task."));
    }

    private static NotAppliedException notHeld(String message) {
        return new RefusedException(Refusal.of(ErrorCode.STALE_TOKEN, message, "Take one with start."));
    }
}
