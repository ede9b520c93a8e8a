package dev.coord.runtime;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.runtime.command.CommandHandler;
import dev.coord.runtime.command.Supervisor;
import dev.coord.runtime.watch.Supervision;
import dev.coord.work.StartRequest;
import dev.coord.work.Worker;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts a task, runs a command in its worktree while the lease renews itself, submits if the command succeeds, and
 * releases. If the grant is lost, the command and all that it started are ended. If this process is killed, they are
 * ended when the task is next started on this machine.
 *
 * <p>The command gets {@code COORD_AGENT}, {@code COORD_TASK}, {@code COORD_BRANCH}, {@code COORD_TOKEN} and
 * {@code COORD_BRIEF}, a file with the task and its last rejection, and {@linkplain GitAgent#environment() what leads
 * it to the same store}.
 *
 * <p><b>Threads.</b> A runner is not safe for many threads. Give each thread one of its own, with an agent of its own.
 *
 * <p><b>Blocking.</b> A run lasts as long as its command. An interrupt ends the command and releases the task.
 *
 * <p><b>Failure.</b> A command that fails is a {@link RunResult}, and its work is kept. One that cannot be started, and
 * a store that is away, are a {@link NotAppliedException}.
 *
 * <pre>{@code
 * TaskRunner.of(coord.agent("builder-1"), List.of("/usr/local/bin/my-agent"))
 *         .committing()
 *         .runUntilEmpty(StartRequest.next(), System.out::println)
 *         .orElseThrow();
 * }</pre>
 */
public final class TaskRunner {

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

    /**
     * Returns a runner of a command, which no shell reads. It shares this process's input and output.
     *
     * @throws NotAppliedException if the command is empty
     */
    public static TaskRunner of(GitAgent agent, List<String> command) {
        if (command.isEmpty()) {
            throw NotAppliedException.invalid("There is no command to run.", "Give a program and its arguments.");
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
        return supervised(agent.wiring.settings.watch().supervision());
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
        return loop().runOne(request);
    }

    /**
     * Takes the scheduler's choice again and again, until no task is ready within the request's wait and none is
     * {@linkplain Worker#expectsMoreWork expected}. That includes waiting for an entry that a live merger
     * holds back, as for a pause or an approval. A task that keeps failing is parked. This also ends
     * once it has failed at ten different tasks in a row, so that a broken command does not park the whole backlog.
     *
     * @param afterEach told of each attempt as it ends
     * @return the attempts; refused if a start is refused for any reason but that nothing is ready
     * @throws NotAppliedException as {@link #run} does, and if the request names a task or the agent has a request id
     */
    public Outcome<List<RunResult>> runUntilEmpty(StartRequest request, Consumer<RunResult> afterEach) {
        if (request.task() != null) {
            throw NotAppliedException.invalid(
                    "--until-empty takes the scheduler's tasks, not a named one.", "Leave one of the two out.");
        }
        if (agent.session.caller().requestId() != null) {
            throw NotAppliedException.invalid(
                    "A request id names one start, and --until-empty makes many.", "Leave the request id out.");
        }
        return loop().runUntilEmpty(request, afterEach);
    }

    private WorkerLoop loop() {
        CommandHandler handler =
                new CommandHandler(command, environment, output, supervisor, agent.wiring::nameOnThisMachine);
        return new WorkerLoop(agent, agent::queue, new TaskAttempt(agent.session, handler, commits));
    }
}
