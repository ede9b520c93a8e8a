package dev.coord.workflow;

import dev.coord.Agent;
import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.runtime.operations.StandardOperations;
import dev.coord.workflow.operations.WorkflowOperations;
import dev.coord.workflow.run.*;
import dev.coord.workflow.run.RunnerSettings;
import dev.coord.workflow.run.StoredRuns;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The runs of one repository, as one agent starts, drives and answers them. It is immutable, cheap, and safe for many
 * threads. An unknown run is {@code not-found}.
 *
 * <pre>{@code
 * Run run = Workflows.of(coord.agent("release"), logs)
 *     .withHandler("assess", call -> Map.of("risk", score(call.with())))
 *     .run(Workflow.load(file), Map.of("change", "HEAD"))
 *     .orElseThrow();
 * }</pre>
 */
public final class Workflows {
    /** How long a run stays with a runner that has died, unless {@link #withTtl} says otherwise. */
    public static final Duration DEFAULT_TTL = RunnerSettings.DEFAULT_TTL;

    private final RunnerSettings setup;

    private Workflows(RunnerSettings setup) {
        this.setup = setup;
    }

    /** Returns the runs as this agent sees them. The full output of each step goes to a directory under {@code outputs}. */
    public static Workflows of(Agent agent, Path outputs) {
        return new Workflows(
                new RunnerSettings(agent, outputs.toAbsolutePath(), Map.of(), DEFAULT_TTL, Duration.ZERO, line -> {}));
    }

    /** Returns the directory in which the command line keeps the steps' output for this repository. */
    public static Path usualOutputs(GitCoord coord) {
        return GitRepository.find(coord.directory())
                .map(GitRepository::coordDir)
                .orElseGet(Disk::userCache)
                .resolve("workflows");
    }

    /** Does what {@link Toolbox#of} does, with the tools that look at workflows and runs as well. */
    public static Toolbox toolbox(GitCoord coord, String agentName) {
        return StandardOperations.catalogue().with(WorkflowOperations.all()).toolbox(coord, agentName);
    }

    /** Returns these runs with the code for the steps that name this handler. */
    public Workflows withHandler(String name, Handler handler) {
        Map<String, Handler> handlers = new HashMap<>(setup.handlers());
        handlers.put(name, handler);
        return new Workflows(new RunnerSettings(
                setup.agent(), setup.outputs(), handlers, setup.ttl(), setup.longestWait(), setup.progress()));
    }

    /** Returns these runs with another TTL for the runner's lease, which renews itself. */
    public Workflows withTtl(Duration ttl) {
        return new Workflows(new RunnerSettings(
                setup.agent(),
                setup.outputs(),
                setup.handlers(),
                Limits.ttl(ttl),
                setup.longestWait(),
                setup.progress()));
    }

    /** Returns these runs with a runner that waits this long for a live runner to go, and for each answer. By default it does not wait. */
    public Workflows withWait(Duration wait) {
        return new Workflows(new RunnerSettings(
                setup.agent(), setup.outputs(), setup.handlers(), setup.ttl(), wait, setup.progress()));
    }

    /** Returns these runs with a runner that says in a line, from any thread, what it is doing. */
    public Workflows withProgress(Consumer<String> progress) {
        return new Workflows(new RunnerSettings(
                setup.agent(), setup.outputs(), setup.handlers(), setup.ttl(), setup.longestWait(), progress));
    }

    /** Starts a run and drives it, as {@link #start} and {@link #resume(RunId, Workflow)} do. */
    public Outcome<Run> run(Workflow workflow, Map<String, ?> inputs) {
        setup.requireHandlers(workflow.definition.outline());
        return resume(start(workflow, inputs).id(), workflow);
    }

    /**
     * Records a run at its first step, pinned to the workflow and the files that it lists. Nothing runs yet. Text that is
     * given for an input of another type is read as JSON.
     */
    public Run start(Workflow workflow, Map<String, ?> inputs) {
        return runs().start(workflow.definition, inputs);
    }

    /** Does what {@link #resume(RunId, Workflow)} does, with the file from which the run was started. */
    public Outcome<Run> resume(RunId id) {
        Run run = get(id);
        return run.state().hasEnded() ? Outcome.ok(run) : resume(id, Workflow.load(Path.of(run.file())));
    }

    /**
     * Drives a run from its checkpoint, until it has ended or only a person can advance it. A run that fails is an
     * ordinary answer. After a fault or an interrupt the run keeps its checkpoint, and can be resumed.
     *
     * <p>Refused with {@code version-conflict} and the detail {@code difference} if the workflow is not the one that the
     * run pinned, with {@code held} while another runner has it, and with {@code stale-token} if this one lost it. If the
     * other runner's TTL is at most {@link #DEFAULT_TTL}, the call first waits until that lease is renewed or runs out.
     */
    public Outcome<Run> resume(RunId id, Workflow workflow) {
        setup.requireHandlers(workflow.definition.outline());
        return runs().drive(id, workflow.definition);
    }

    /**
     * Pins a run to a changed workflow, for {@link #resume} to go on with. Refused with {@code version-conflict} unless
     * its saved state fits, and with {@code held} while a runner has it.
     */
    public Outcome<Run> migrate(RunId id, Workflow workflow) {
        return runs().migrate(id, workflow.definition);
    }

    /**
     * Answers one of a run's {@linkplain Run#questions() questions}. Text is read as for {@link #start}. Refused with
     * {@code too-late} unless that very gate is open, and with {@code not-allowed} if others must answer it.
     */
    public Outcome<Run> answer(RunId id, String gate, Map<String, ?> fields) {
        return runs().answer(id, gate, fields);
    }

    /**
     * Ends a run, cancels its open tasks, and ends its commands on this machine. A runner stops whatever else it does at
     * its next renewal. Refused with {@code too-late} if the run has succeeded or failed.
     */
    public Outcome<Run> cancel(RunId id) {
        return runs().cancel(id);
    }

    /** Returns a run. */
    public Run get(RunId id) {
        return runs().get(id);
    }

    /** Returns the runs that have not ended, oldest first. */
    public List<Run> unfinished() {
        return runs().list(false);
    }

    /** Returns the runs, oldest first. One that has ended is kept for 30 days. */
    public List<Run> list() {
        return runs().list(true);
    }

    /** Returns the directory with the full output of the steps of a run that ran on this machine. */
    public Path outputs(RunId id) {
        return setup.outputsOf(id);
    }

    private StoredRuns runs() {
        return new StoredRuns(setup);
    }
}
