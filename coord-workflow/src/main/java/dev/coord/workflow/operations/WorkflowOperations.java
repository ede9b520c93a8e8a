package dev.coord.workflow.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;
import static dev.coord.runtime.catalogue.TextTable.cells;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Catalogue;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.workflow.Run;
import dev.coord.workflow.RunId;
import dev.coord.workflow.RunState;
import dev.coord.workflow.Workflow;
import dev.coord.workflow.Workflows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code coord workflow}. A model may look at workflows and runs; driving one and answering a gate are not tools. */
public final class WorkflowOperations {
    static final String FILE = "The workflow's file.";
    static final String RUN = "The run's id.";
    static final String WAIT = "How long to wait for each answer, and for a live runner to go; not at all by default.";
    static final String TTL = "How long the run stays with this runner if it dies; 30s by default.";

    record InFile(@Param(value = FILE, form = POSITIONAL) Path file) {}

    record Start(
            @Param(value = FILE, form = POSITIONAL) Path file,

            @Param("An input, as NAME=VALUE. A value that is not a string is JSON.")
            List<String> input,

            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,
            @Param(TTL) @Nullable Duration ttl) {}

    record Resume(
            @Param(value = RUN, form = POSITIONAL) RunId run,

            @Param("Go on with files that have changed, if the saved state fits them.")
            boolean migrate,

            @Param("Where the workflow is, if not where the run was started from.") @Nullable
            Path file,

            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,
            @Param(TTL) @Nullable Duration ttl) {}

    record Answer(
            @Param(value = RUN, form = POSITIONAL) RunId run,

            @Param(value = "The gate, as workflow show names it, such as approve.2.", form = POSITIONAL)
            String gate,

            @Param("A field of the answer, as NAME=VALUE.") List<String> set) {}

    record Named(@Param(value = RUN, form = POSITIONAL) RunId run) {}

    record Which(
            @Param("Also those that ended in the last 30 days.")
            boolean all) {}

    record Valid(String workflow, Path file) {}

    record Graph(String mermaid) {}

    record Schema(String schema) {}

    record Listed(
            RunId run,
            String workflow,
            RunState state,
            String step,
            @Nullable String runner,
            Instant updatedAt) {}

    record Runs(List<Listed> runs) {}

    private WorkflowOperations() {}

    /** Returns the operations, for {@link Catalogue#with}. */
    public static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("workflow validate", "Check a workflow file, and list all that is wrong with it.")
                        .answers(InFile.class, WorkflowOperations::validate)
                        .with(TOOL, READ_ONLY)
                        .text(valid -> "The workflow " + valid.workflow + " is valid."),
                Operation.named("workflow run", "Start a workflow, and drive it until it ends or needs a person.")
                        .does(Start.class, WorkflowOperations::run)
                        .text(driven -> driven.shown().text()),
                Operation.named("workflow resume", "Drive a run on from its checkpoint.")
                        .does(Resume.class, WorkflowOperations::resume)
                        .text(driven -> driven.shown().text()),
                Operation.named("workflow answer", "Answer the gate at which a run waits.")
                        .does(
                                Answer.class,
                                (call, in) -> shown(call, runs -> runs.answer(in.run, in.gate, pairs("--set", in.set))))
                        .text(RunResult::text),
                Operation.named("workflow cancel", "End a run, with its tasks and commands.")
                        .does(Named.class, (call, in) -> shown(call, runs -> runs.cancel(in.run)))
                        .text(RunResult::text),
                Operation.named("workflow list", "List the runs of workflows that have not ended.")
                        .answers(Which.class, WorkflowOperations::list)
                        .with(TOOL, READ_ONLY)
                        .text(all -> TextTable.of(
                                all.runs,
                                "No runs.",
                                "RUN STATE STEP RUNNER UPDATED",
                                run -> cells(run.run, run.state, run.step, run.runner, run.updatedAt))),
                Operation.named("workflow show", "Show a workflow's run, with its fields and what it asks.")
                        .does(Named.class, (call, in) -> shown(call, runs -> Outcome.ok(runs.get(in.run))))
                        .with(TOOL, READ_ONLY)
                        .text(RunResult::fullText),
                Operation.named("workflow graph", "Draw a workflow as a Mermaid flowchart.")
                        .answers(
                                InFile.class,
                                (call, in) -> new Graph(Workflow.load(in.file).mermaid()))
                        .with(READ_ONLY)
                        .text(Graph::mermaid),
                Operation.named("workflow schema", "Print the JSON Schema of workflow files, for editors.")
                        .answers(call -> new Schema(Workflow.schema().strip()))
                        .with(READ_ONLY)
                        .text(Schema::schema));
    }

    private static Valid validate(Call call, InFile in) {
        Workflow workflow = Workflow.load(in.file);
        return new Valid(workflow.name(), workflow.file());
    }

    private static Outcome<RunResult.Driven> run(Call call, Start in) {
        Workflow workflow = Workflow.load(in.file);
        return shown(call, runs -> runner(call, runs, in.longestWait, in.ttl).run(workflow, pairs("--input", in.input)))
                .map(RunResult.Driven::new);
    }

    private static Outcome<RunResult.Driven> resume(Call call, Resume in) {
        return shown(call, runs -> {
                    Run run = runs.get(in.run);
                    if (run.state().hasEnded()) {
                        return Outcome.ok(run);
                    }
                    Workflows runner = runner(call, runs, in.longestWait, in.ttl);
                    Workflow workflow = Workflow.load(in.file == null ? Path.of(run.file()) : in.file);
                    return (in.migrate ? runner.migrate(in.run, workflow) : Outcome.ok(run))
                            .flatMap(ready -> runner.resume(in.run, workflow));
                })
                .map(RunResult.Driven::new);
    }

    private static Runs list(Call call, Which in) {
        Workflows runs = workflows(call);
        return new Runs((in.all ? runs.list() : runs.unfinished())
                .stream()
                        .map(run -> new Listed(
                                run.id(), run.workflow(), run.state(), run.step(), run.runner(), run.updatedAt()))
                        .toList());
    }

    private static Outcome<RunResult> shown(Call call, Function<Workflows, Outcome<Run>> request) {
        Workflows runs = workflows(call);
        return request.apply(runs).map(run -> RunResult.of(run, runs));
    }

    private static Workflows runner(Call call, Workflows runs, @Nullable Duration wait, @Nullable Duration ttl) {
        return runs.withWait(call.bounded(wait))
                .withTtl(ttl == null ? Workflows.DEFAULT_TTL : ttl)
                .withProgress(call::progress);
    }

    private static Workflows workflows(Call call) {
        return Workflows.of(call.agent(), Workflows.usualOutputs(call.coord()));
    }

    private static Map<String, String> pairs(String option, List<String> given) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : given) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw NotAppliedException.invalid(
                        option + " " + Limits.quote(pair) + " has no value.", "Write it as NAME=VALUE.");
            } else if (pairs.put(parts[0], parts[1]) != null) {
                throw NotAppliedException.invalid(
                        option + " gives " + Limits.quote(parts[0]) + " twice.",
                        "Give it once. A list is JSON, such as [\"a\",\"b\"].");
            }
        }
        return pairs;
    }
}
