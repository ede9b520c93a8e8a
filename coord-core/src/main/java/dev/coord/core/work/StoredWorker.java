package dev.coord.core.work;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Remedy;
import dev.coord.Token;
import dev.coord.core.engine.Session;
import dev.coord.core.task.TaskRules;
import dev.coord.core.worktree.StoredWorktrees;
import dev.coord.queue.QueueStatus;
import dev.coord.spi.worktree.Checkout;
import dev.coord.task.Task;
import dev.coord.task.TaskState;
import dev.coord.work.Manifest;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import dev.coord.work.Worker;
import dev.coord.work.Worktrees;
import java.nio.file.Path;
import java.util.List;

/** One agent's way to tasks and worktrees. */
final class StoredWorker implements Worker {
    private final WorkerParts parts;
    private final Session session;

    StoredWorker(WorkerParts parts, Session session) {
        this.parts = parts;
        this.session = session;
    }

    @Override
    public Outcome<Work> start(StartRequest request) {
        return new TaskStart(parts, session, request, null).run().map(work -> work);
    }

    @Override
    public Work resume(Path directory) {
        Checkout checkout = parts.checkouts()
                .around(directory)
                .orElseThrow(() -> NotAppliedException.of(
                        ErrorCode.INVALID,
                        directory + " is not in a worktree of coord's.",
                        Remedy.of("Go to the worktree of your task. See them all", "worktree list"),
                        null));
        Manifest manifest = checkout.worktree().manifest();
        // A survivor of an earlier attempt in this very directory must not act under its successor's token.
        Token token = parts.ownToken()
                .get()
                .flatMap(own -> checkout.formerTokens().stream()
                        .filter(former -> former.toString().equals(own))
                        .findAny())
                .orElse(manifest.token());
        return GrantedWork.resumed(
                parts,
                session.as(manifest.agent()).in(manifest.repository()),
                checkout,
                new Manifest(
                        manifest.agent(),
                        manifest.task(),
                        manifest.branch(),
                        token,
                        manifest.claims(),
                        manifest.repository()));
    }

    @Override
    public boolean expectsMoreWork() {
        List<Task> active = session.read(TaskRules::active);
        if (active.stream().anyMatch(task -> task.state() == TaskState.HELD)) {
            return true;
        }
        QueueStatus queue = parts.queues().open(session).status();
        return queue.merger() != null && queue.open().stream().anyMatch(entry -> entry.task() != null);
    }

    @Override
    public Worktrees worktrees() {
        return new StoredWorktrees(
                parts.checkouts(),
                parts.settings(),
                session,
                parts.mechanisms().patterns(),
                parts.queues().open(session));
    }
}
