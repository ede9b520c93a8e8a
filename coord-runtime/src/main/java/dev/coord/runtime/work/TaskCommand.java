package dev.coord.runtime.work;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.OncePerGrant;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.queue.Submission;
import dev.coord.runtime.RunResult;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.work.Renewed;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A command, and how it is run on a task that has been started.
 *
 * @param output where its output goes; null for this process's own
 * @param grantName what the command runs {@linkplain Launch#under under}; null if the next holder need not find it
 */
public record TaskCommand(
        List<String> command,
        Map<String, String> environment,
        boolean commits,
        @Nullable Path output,
        @Nullable Supervisor supervisor,
        @Nullable String grantName) {
    /** Makes a command that is left running if this process is killed. */
    public TaskCommand(
            List<String> command,
            Map<String, String> environment,
            boolean commits,
            @Nullable Path output,
            @Nullable Supervisor supervisor) {
        this(command, environment, commits, output, supervisor, null);
    }

    /** Runs the command, submits or fails, and releases the work. */
    public RunResult run(Session session, Work work) {
        boolean isFirst = false;
        try {
            Optional<Refusal> repeat = OncePerGrant.claim(session, work.token()).refusal();
            isFirst = repeat.isEmpty();
            return isFirst ? attempt(work) : new RunResult.Lost(work.task().id(), repeat.get());
        } finally {
            BestEffort.releaseIfPossible(isFirst ? work::close : work::detach);
        }
    }

    private RunResult attempt(Work work) {
        TaskId task = work.task().id();
        if (work.renew() instanceof Outcome.Refused<Renewed> ended) {
            return new RunResult.Lost(task, ended.reason());
        }
        AtomicReference<Refusal> loss = new AtomicReference<>();
        Exit exit;
        try {
            exit = execute(work, loss);
        } catch (NotAppliedException e) {
            // What an earlier holder left may be the cause, and would then stop every later one too.
            if (e.code() != ErrorCode.INTERRUPTED && work.handOver().isPresent()) {
                work.fail(e.getMessage());
            }
            throw e;
        }
        Refusal lost = loss.get();
        if (exit instanceof Exit.Cancelled) {
            if (lost == null) {
                throw NotAppliedException.interrupted("running task " + task + ", since this process is ending");
            }
            work.fail(lost.message());
            return new RunResult.Lost(task, lost);
        }
        if (supervisor != null && exit instanceof Exit.TimedOut) {
            work.fail("The command kept hanging.");
            return new RunResult.Hung(task);
        }
        if (!exit.succeeded()) {
            work.fail("The command " + exit.describe() + ".");
            return new RunResult.Failed(
                    task, exit instanceof Exit.Exited exited ? exited.status() : RunResult.NO_GRANT);
        }
        Outcome<Submission> submitted = submit(work);
        if (submitted instanceof Outcome.Refused<Submission> refused) {
            // Only the grant under which a task was done can still be released.
            if (work.fail(refused.reason().message()).isOk() && isDone(refused.reason())) {
                return new RunResult.Done(task);
            }
            return submitted.isRefused(ErrorCode.STALE_TOKEN)
                    ? new RunResult.Lost(task, refused.reason())
                    : new RunResult.NotSubmitted(task, refused.reason());
        }
        return new RunResult.Submitted(task, submitted.orElseThrow());
    }

    /** Git or the remote may turn down this very work every time, so a fault is a failed attempt as a refusal is. */
    private Outcome<Submission> submit(Work work) {
        try {
            return commits ? work.submit(message(work)) : work.submit();
        } catch (NotAppliedException e) {
            if (e.code() == ErrorCode.INTERRUPTED) {
                throw e;
            }
            return Outcome.refused(e.code(), e.getMessage(), e.hint());
        }
    }

    private Exit execute(Work work, AtomicReference<Refusal> loss) {
        Outcome<Synced> synced = commits && work.lastRejection().isPresent() ? sync(work) : null;
        try (Brief brief = Brief.write(work, synced)) {
            Supplier<Launch> launch = () -> Launch.of(work.worktree(), command)
                    .env(environment)
                    .env(work.manifest().environment())
                    .env("COORD_BRIEF", brief.file().toString())
                    .under(grantName)
                    .timeout(Limits.LONGEST);
            if (supervisor != null) {
                return supervise(supervisor, work, launch, loss);
            }
            try (Child child =
                    (output == null ? launch.get().inheritIo() : launch.get().outputTo(output)).start()) {
                work.onLoss(reason -> {
                    loss.set(reason);
                    child.cancel();
                });
                return child.await();
            }
        }
    }

    private Exit supervise(Supervisor watcher, Work work, Supplier<Launch> launch, AtomicReference<Refusal> loss) {
        if (output == null) {
            return watcher.run(work, () -> launch.get().inheritIo().relayTo(System.out, System.err), loss);
        }
        try (OutputStream file = new FileOutputStream(output.toFile(), true)) {
            return watcher.run(work, () -> launch.get().relayTo(file, file), loss);
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "Cannot write the command's output: " + e, "Check the file's path and permissions.", e);
        }
    }

    private static Outcome<Synced> sync(Work work) {
        Outcome<Synced> synced = work.sync();
        return synced.isRefused(ErrorCode.WOULD_LOSE_WORK)
                ? work.commit(message(work)).flatMap(head -> work.sync())
                : synced;
    }

    private static boolean isDone(Refusal refusal) {
        return TaskState.DONE
                .name()
                .equalsIgnoreCase(String.valueOf(refusal.details().get("state")));
    }

    private static String message(Work work) {
        Task task = work.task();
        return task.title().isBlank() ? task.id().value() : task.title();
    }
}
