package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.claim.Overlap;
import dev.coord.core.json.Json;
import dev.coord.lease.Lease;
import dev.coord.queue.Rejection;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.work.HandOver;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code coord start}, {@code renew}, {@code sync} and {@code release}. */
final class WorkOperations {
    static final String TASK = "The task, which is created if it is new; by default the scheduler's choice.";
    static final String TAG = "Choose only among tasks with this tag.";
    static final String CAN = "Something that this agent can do. It is given only tasks whose needs are all named.";
    static final String SLUG = "A few words for the branch's name; by default the task's title.";
    static final String CLAIM = "Paths to claim, besides the task's own.";
    static final String EXCLUSIVE = "Let nobody else claim those paths or submit changes to them.";
    static final String WAIT = "How long to wait while the task is held or blocked, or none is ready.";
    static final String HERE = "Switch this checkout to the task's branch, in place of making a worktree.";

    /** A lease that renews itself can afford a short TTL, which frees the task soon after a crash. */
    private static final Duration RENEWED_TTL = Duration.ofMinutes(2);

    record Start(
            @Param(value = TASK, form = POSITIONAL) @Nullable
            TaskId task,

            @Param(TAG) List<String> tag,
            @Param(CAN) List<String> can,
            @Param(SLUG) @Nullable String slug,
            @Param(CLAIM) List<String> claim,
            @Param(EXCLUSIVE) boolean exclusive,

            @Param(value = "How long the lease lasts unless it is renewed; 30m by default.", commandLineOnly = true)
            @Nullable
            Duration ttl,

            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,
            @Param(HERE) boolean here) {
        StartRequest request(Call call, boolean renews) {
            Duration usual = renews ? RENEWED_TTL : Lease.DEFAULT_TTL;
            return new StartRequest(
                    task,
                    tag,
                    slug,
                    claim,
                    exclusive,
                    ttl == null ? usual : ttl,
                    call.bounded(longestWait),
                    here ? call.directory() : null,
                    !renews,
                    can);
        }
    }

    record Renew(
            @Param(CallersWork.TASK) @Nullable TaskId task,

            @Param("How long it lasts from now; by default as long as last time.") @Nullable
            Duration ttl) {}

    record Release(
            @Param(CallersWork.TASK) @Nullable TaskId task,

            @Param("Why the attempt failed, if it did; a task that keeps failing is parked.") @Nullable
            String failed) {}

    record Held(@Param(CallersWork.TASK) @Nullable TaskId task) {}

    record Started(
            TaskId task,
            String title,
            String body,
            String agent,
            String branch,
            Path worktree,
            Token token,
            Instant expiresAt,
            List<Overlap> overlaps,
            @Nullable Rejection lastRejection,
            @Nullable HandOver handOver,
            String brief) {}

    /** The grant after a request; {@code merged} only after a sync. */
    record Kept(
            @Nullable TaskId task,
            String branch,
            Path worktree,
            Token token,
            Instant expiresAt,
            boolean revived,
            @Nullable Boolean merged) {
        static Kept of(Work work, Instant expiresAt, @Nullable Boolean merged) {
            return new Kept(
                    work.manifest().task(),
                    work.branch(),
                    work.worktree(),
                    work.token(),
                    expiresAt,
                    work.wasRevived(),
                    merged);
        }

        String name() {
            return task == null ? "branch " + branch : "task " + task;
        }

        String lease() {
            return (revived ? "The lease had run out, and is revived. " : "") + "You hold " + name() + " until "
                    + Json.time(expiresAt) + ".";
        }
    }

    private WorkOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("start", "Take a task, with a branch and a worktree of its own.")
                        .does(Start.class, WorkOperations::start)
                        .with(TOOL)
                        .text(WorkOperations::text),
                Operation.named("renew", "Extend the lease on your task.")
                        .does(Renew.class, WorkOperations::renew)
                        .with(TOOL)
                        .text(Kept::lease),
                Operation.named(
                                "sync",
                                "Merge the fresh target into your worktree. Conflicts are left in the files to edit.")
                        .does(Held.class, WorkOperations::sync)
                        .with(TOOL)
                        .text(kept -> (Boolean.TRUE.equals(kept.merged)
                                        ? "Merged the target. "
                                        : "Up to date with the target. ")
                                + kept.lease()),
                SubmitOperation.define(),
                Operation.named(
                                "release",
                                "Give up your task. The worktree is kept, and its work passes to the next holder.")
                        .does(Release.class, WorkOperations::release)
                        .with(TOOL)
                        .text(kept -> "Released " + kept.name() + ". Its worktree is kept: " + kept.worktree),
                RunOperation.define());
    }

    private static Outcome<Started> start(Call call, Start in) {
        call.progress(in.longestWait == null ? "Starting" : "Waiting for a task");
        return call.agent().start(in.request(call, call.isConnection())).map(work -> {
            CallersWork.keep(call, work);
            Task task = work.task();
            return new Started(
                    task.id(),
                    task.title(),
                    task.body(),
                    work.manifest().agent(),
                    work.branch(),
                    work.worktree(),
                    work.token(),
                    work.expiresAt(),
                    work.overlaps(),
                    task.lastRejection(),
                    work.handOver().orElse(null),
                    work.brief());
        });
    }

    private static Outcome<Kept> renew(Call call, Renew in) {
        Work work = CallersWork.require(call, in.task);
        return (in.ttl == null ? work.renew() : work.renew(in.ttl))
                .map(lease -> Kept.of(work, lease.expiresAt(), null));
    }

    private static Outcome<Kept> sync(Call call, Held in) {
        Work work = CallersWork.require(call, in.task);
        return work.sync().map(synced -> Kept.of(work, work.expiresAt(), synced.merged()));
    }

    private static Outcome<Kept> release(Call call, Release in) {
        Work work = CallersWork.require(call, in.task);
        Outcome<Instant> released = in.failed == null ? work.release() : work.fail(in.failed);
        CallersWork.forget(call, work);
        return released.map(at -> Kept.of(work, at, null));
    }

    private static String text(Started started) {
        TextTable facts = new TextTable()
                .row("task", (started.task + "  " + started.title).strip())
                .row("branch", started.branch)
                .row("worktree", started.worktree)
                .row("token", started.token)
                .row("expires", started.expiresAt);
        if (started.handOver != null) {
            facts.row(
                    "continues",
                    started.handOver.branch()
                            + (started.handOver.snapshot() == null ? "" : ", with its uncommitted changes"));
        }
        started.overlaps.forEach(
                other -> facts.row("overlaps", other.pattern() + ", which " + other.agent() + " claims"));
        // The brief's first line is the title, which the table has.
        return facts + started.brief.substring(started.brief.indexOf('\n')).stripTrailing();
    }
}
