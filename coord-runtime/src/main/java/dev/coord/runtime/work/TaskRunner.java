package dev.coord.runtime.work;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Token;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.queue.Submission;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.work.Renewed;
import dev.coord.work.StartRequest;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import dev.coord.work.Worker;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts a task, runs a command in its worktree while the lease renews itself, submits if the command succeeds, and
 * releases. If the grant is lost, the command and all that it started are ended.
 *
 * <p>The command gets {@code COORD_AGENT}, {@code COORD_TASK}, {@code COORD_BRANCH}, {@code COORD_TOKEN} and
 * {@code COORD_BRIEF}, a file with the task and its last rejection. A runner is not safe for many threads.
 */
public final class TaskRunner {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    private final Worker worker;
    private final List<String> command;
    private final Map<String, String> environment = new HashMap<>();
    private boolean commits;
    private @Nullable Path output;
    private @Nullable Supervisor supervisor;

    private TaskRunner(Worker worker, List<String> command) {
        this.worker = worker;
        this.command = List.copyOf(command);
    }

    /** Returns a runner of a command, which no shell reads. It shares this process's input and output. */
    public static TaskRunner of(Worker worker, List<String> command) {
        if (command.isEmpty()) {
            throw NotAppliedException.invalid("There is no command to run.", "Give one: coord run -- CMD");
        }
        return new TaskRunner(worker, command);
    }

    /**
     * Does all Git work for the command, which then needs to write only the files in its worktree. What it leaves is
     * committed; and after a rejection the target is merged in first, so that conflicts are there to be edited.
     */
    public TaskRunner committing() {
        commits = true;
        return this;
    }

    /** Appends the command's output and errors to a file. */
    public TaskRunner outputTo(Path file) {
        output = file;
        return this;
    }

    /** Has the command repaired if it hangs. It then writes to pipes, and so sees no terminal there. */
    public TaskRunner supervisedBy(Supervisor watcher) {
        supervisor = watcher;
        return this;
    }

    /** Adds a variable to the command's environment. */
    public TaskRunner env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /**
     * Works on one task. Refused as {@link Worker#start} is.
     *
     * @throws NotAppliedException if the command cannot be started or the thread is interrupted; the task is released
     */
    public Outcome<RunResult> run(StartRequest request) {
        return worker.start(request).map(this::attempt);
    }

    /**
     * Takes the scheduler's choice again and again, until no task is ready within the request's wait and none is
     * {@linkplain Worker#expectsMoreWork expected}. A task that keeps failing is parked, so this ends.
     *
     * @param afterEach told of each attempt as it ends
     * @return the attempts; refused if a start is refused for any reason but that nothing is ready
     */
    public Outcome<List<RunResult>> runUntilEmpty(StartRequest request, Consumer<RunResult> afterEach) {
        if (request.task() != null) {
            throw NotAppliedException.invalid(
                    "--until-empty takes the scheduler's tasks, not a named one.", "Leave one of the two out.");
        }
        List<RunResult> results = new ArrayList<>();
        StartRequest next = request;
        Token lastToken = null;
        boolean lastLook = false;
        while (true) {
            Outcome<Work> outcome = worker.start(next);
            if (outcome instanceof Outcome.Ok<Work> started) {
                if (started.value().token().equals(lastToken)) {
                    started.value().detach();
                    throw NotAppliedException.invalid(
                            "A request id names one start, and --until-empty makes many.", "Leave the request id out.");
                }
                lastToken = started.value().token();
                RunResult result = attempt(started.value());
                results.add(result);
                afterEach.accept(result);
                next = request;
                lastLook = false;
            } else if (!outcome.isRefused(ErrorCode.NOTHING_READY)) {
                return Outcome.refused(outcome.refusal().orElseThrow());
            } else if (lastLook) {
                return Outcome.ok(List.copyOf(results));
            } else {
                // The last landing may have come between the refusal and this question, so one more look follows.
                lastLook = !worker.expectsMoreWork();
                next = request.waitingUpTo(lastLook ? Duration.ZERO : BETWEEN_LOOKS);
            }
        }
    }

    private RunResult attempt(Work work) {
        try (work) {
            TaskId task = work.task().task();
            // A repeated request gets its first answer, which may be a grant that has long ended.
            if (work.renew() instanceof Outcome.Refused<Renewed> ended) {
                return new RunResult.Lost(task, ended.reason());
            }
            AtomicReference<Refusal> loss = new AtomicReference<>();
            Exit exit = execute(work, loss);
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
            Outcome<Submission> submitted = commits ? work.submit(message(work)) : work.submit();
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
    }

    private Exit execute(Work work, AtomicReference<Refusal> loss) {
        Outcome<Synced> synced = commits && work.lastRejection().isPresent() ? sync(work) : null;
        try (Brief brief = Brief.write(work, synced)) {
            Supplier<Launch> launch = () -> Launch.of(work.worktree(), command)
                    .env(environment)
                    .env(work.manifest().environment())
                    .env("COORD_BRIEF", brief.file().toString())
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
        return task.title().isBlank() ? task.task().value() : task.title();
    }
}
