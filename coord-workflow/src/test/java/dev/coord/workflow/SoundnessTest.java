package dev.coord.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.coord.Coordinator;
import dev.coord.RefusedException;
import dev.coord.core.Coord;
import dev.coord.event.EventQuery;
import dev.coord.testkit.InMemoryStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

@Tag("slow")
class SoundnessTest {
    private static final Path OUTPUTS = Path.of("target", "soundness");

    @Property(seed = "9", tries = 1000, shrinking = ShrinkingMode.OFF)
    @StatisticsReport(onFailureOnly = true)
    void aWorkflowThatValidatesEndsAndNeverReadsAMissingField(@ForAll Random random) {
        RandomWorkflow generated = new RandomWorkflow(random.nextLong());
        String verdict = "valid";
        try {
            Workflow workflow = Workflow.parse(Path.of("random.yaml"), generated.yaml());
            // The interpreter is cheap, so it walks many more paths than the runner does.
            random.longs(100)
                    .forEach(seed -> assertThatCode(() -> generated.interpret(seed))
                            .as(generated::yaml)
                            .doesNotThrowAnyException());
            random.longs(2)
                    .forEach(seed ->
                            assertThat(run(workflow, seed)).as(generated::yaml).isEqualTo(generated.interpret(seed)));
        } catch (RefusedException e) {
            verdict = e.getMessage().contains("not produced on the path") ? "missing on a path" : "otherwise wrong";
        }
        Statistics.collect(verdict);
        Statistics.coverage(seen -> {
            seen.check("valid").percentage(share -> share > 10);
            seen.check("missing on a path").percentage(share -> share > 10);
        });
    }

    private static RandomWorkflow.Trace run(Workflow workflow, long seed) {
        try (Coordinator coord = Coord.open(new InMemoryStore())) {
            Handler handler = call -> {
                String part = call.idempotencyKey().substring(call.run().value().length() + 1);
                if (RandomWorkflow.fails(seed, part)) {
                    throw new IOException("No luck.");
                }
                return RandomWorkflow.output(seed, part);
            };
            Workflows runs = Workflows.of(coord.agent("runner"), OUTPUTS)
                    .withHandler("h", handler)
                    .withHandler(
                            "item", call -> Map.of("xs", handler.handle(call).size()));
            Run run = runs.run(workflow, Map.of("a", 1)).orElseThrow();
            while (!run.state().hasEnded()) {
                Question question = run.questions().get(0);
                Map<String, Object> answer = RandomWorkflow.output(seed, question.gate());
                answer.keySet().retainAll(question.asks().keySet());
                runs.answer(run.id(), question.gate(), answer).orElseThrow();
                run = runs.resume(run.id(), workflow).orElseThrow();
            }
            List<String> steps = coord.agent("reader").events().stream(EventQuery.all())
                    .filter(event ->
                            List.of("WorkflowStarted", "WorkflowAdvanced").contains(event.kind()))
                    .map(event -> event.text("step").orElseThrow())
                    .toList();
            return new RandomWorkflow.Trace(steps, run.state(), RandomWorkflow.modelled(run.fields()));
        }
    }
}
