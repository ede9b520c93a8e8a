package dev.coord.runtime;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.WaitingFor;
import dev.coord.runtime.watch.Supervision;
import dev.coord.runtime.work.Supervisor;
import dev.coord.runtime.work.TaskCommand;
import dev.coord.task.TaskId;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import dev.coord.work.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a task, runs a command in its worktree while the lease renews itself, submits if the command succeeds, and
 * releases. If the grant is lost, the command and all that it started are ended. If this process is killed, they are
 * ended when the task is next started on this machine.
 *
 * <p>The command gets {@code COORD_AGENT}, {@code COORD_TASK}, {@code COORD_BRANCH}, {@code COORD_TOKEN} and
 * {@code COORD_BRIEF}, a file with the task and its last rejection, and {@linkplain GitAgent#environment() what leads it to
 * the same store}. A runner is not safe for many threads.
 */
public final class TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
    private static final int MOST_TASKS_FAILED_IN_A_ROW = 10;
    private static final Set<WaitingFor> NEED_SOMEBODY =
            Set.of(WaitingFor.PAUSED, WaitingFor.APPROVAL, WaitingFor.RED_TARGET, WaitingFor.DEPENDENCY);

    private final GitAgent agent;
    private final List<String> command;
    private final Map<String, String> environment;
    private boolean commits;
    private @Nullable Path output;
    private @Nullable Supervisor supervisor;

    private TaskRunner(GitAgent agent, List<String> command) {
        this.agent = agent;
        this.environment = new HashMap<>(agent.environment());
        this.command = List.copyOf(command);
    }

    /** Returns a runner of a command, which no shell reads. It shares this process's input and output. */
    public static TaskRunner of(GitAgent agent, List<String> command) {
        if (command.isEmpty()) {
            throw NotAppliedException.invalid("There is no command to run.", "Give one: coord run -- CMD");
        }
        return new TaskRunner(agent, command);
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

    /** Does what {@link #supervised(Supervision)} does, on the settings' terms. */
    public TaskRunner supervised() {
        return supervised(agent.watchWiring().supervision());
    }

    /**
     * Has the command repaired if it hangs: its worktree is saved outside the repository, it is ended with all that it
     * started, orphaned Git locks are cleared, and it is started again. If its work cannot be saved, it is left alone. It
     * writes to pipes, and so sees no terminal there.
     *
     * @throws NotAppliedException if the bundles would be kept inside the repository
     */
    public TaskRunner supervised(Supervision terms) {
        supervisor = agent.watchWiring().supervisor(terms);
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
        Outcome<Work> started = agent.start(request);
        // Only a repeated request is refused so: its first answer was a grant that has ended since.
        return started.refusal()
                .filter(refusal -> refusal.code() == ErrorCode.STALE_TOKEN)
                .map(ended -> Outcome.<RunResult>ok(new RunResult.Lost(
                        new TaskId(String.valueOf(ended.details().get("task"))), ended)))
                .orElseGet(() -> started.map(this::attempt));
    }

    /**
     * Takes the scheduler's choice again and again, until no task is ready within the request's wait and none is
     * {@linkplain Worker#expectsMoreWork expected}. That includes waiting for an entry that a live merger
     * holds back, as for a pause or an approval. A task that keeps failing is parked. This also ends
     * once it has failed at ten different tasks in a row, so that a broken command does not park the whole backlog.
     *
     * @param afterEach told of each attempt as it ends
     * @return the attempts; refused if a start is refused for any reason but that nothing is ready
     */
    public Outcome<List<RunResult>> runUntilEmpty(StartRequest request, Consumer<RunResult> afterEach) {
        if (request.task() != null) {
            throw NotAppliedException.invalid(
                    "--until-empty takes the scheduler's tasks, not a named one.", "Leave one of the two out.");
        }
        if (agent.session().caller().requestId() != null) {
            throw NotAppliedException.invalid(
                    "A request id names one start, and --until-empty makes many.", "Leave the request id out.");
        }
        List<RunResult> results = new ArrayList<>();
        Set<TaskId> failing = new HashSet<>();
        Set<String> told = new HashSet<>();
        StartRequest next = request;
        boolean lastLook = false;
        while (true) {
            Outcome<Work> outcome = agent.start(next);
            if (outcome instanceof Outcome.Ok<Work> started) {
                RunResult result = attempt(started.value());
                results.add(result);
                afterEach.accept(result);
                if (result.exitStatus() == 0) {
                    failing.clear();
                } else if (failing.add(result.task()) && failing.size() == MOST_TASKS_FAILED_IN_A_ROW) {
                    LOG.warn("The command has failed at {} tasks in a row, so it is given no more.", failing.size());
                    return Outcome.ok(List.copyOf(results));
                }
                next = request;
                lastLook = false;
            } else if (!outcome.isRefused(ErrorCode.NOTHING_READY)) {
                return Outcome.refused(outcome.refusal().orElseThrow());
            } else if (lastLook) {
                return Outcome.ok(List.copyOf(results));
            } else {
                // The last landing may have come between the refusal and this question, so one more look follows.
                lastLook = !agent.expectsMoreWork();
                next = request.waitingUpTo(lastLook ? Duration.ZERO : BETWEEN_LOOKS);
                if (!lastLook) {
                    tellOfHeldEntries(told);
                }
            }
        }
    }

    /** Such a wait lasts until somebody acts, so it must not be silent. */
    private void tellOfHeldEntries(Set<String> told) {
        for (QueueEntry entry : agent.queue().status().open()) {
            if (entry.task() != null
                    && entry.waitingFor() != null
                    && NEED_SOMEBODY.contains(entry.waitingFor())
                    && told.add(entry.id() + " " + entry.waitingFor())) {
                LOG.warn("Waiting for task {} to land. {}", entry.task(), entry.waitingOn());
            }
        }
    }

    private RunResult attempt(Work work) {
        return new TaskCommand(
                        command,
                        environment,
                        commits,
                        output,
                        supervisor,
                        agent.nameOnThisMachine(work.task().id()))
                .run(agent.session(), work);
    }
}
