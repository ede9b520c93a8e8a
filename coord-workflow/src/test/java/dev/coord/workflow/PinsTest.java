package dev.coord.workflow;

import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PinsTest extends Bench {
    private static final String STEPS = """
            count: {run: [echo, '{"n": 7}'], produces: {n: int}, next: ask}
            ask: {gate: Go on?, with: [n], next: done}
            """;
    private static final String FILES = "files: [deps.lock, model.bin]\nagents: {fixer: {instructions: fixer.md}}";

    private RunId id;

    @BeforeEach
    void waitAtTheGate() {
        write("deps.lock", "left 1\nright 1\n");
        write("model.bin", "\0one");
        write("fixer.md", "Be careful.\n");
        id = run(flow(STEPS, FILES)).id();
    }

    @Test
    void resumingAfterAChangeIsRefusedWithTheDifference() {
        flow(STEPS.replace("Go on?", "Stop?"), FILES);
        write("deps.lock", "left 1\nright 2\n");
        write("model.bin", "\0two");
        write("fixer.md", "Be quick.\n");

        Refusal refusal = runs.resume(id).refusal().orElseThrow();

        assertThat(refusal.code()).isEqualTo(ErrorCode.VERSION_CONFLICT);
        assertThat(refusal.message())
                .contains(
                        "--- flow.yaml",
                        "-  ask: {gate: Go on?",
                        "+  ask: {gate: Stop?",
                        "-right 1\n+right 2",
                        "-Be careful.\n+Be quick.",
                        "+++ model.bin (now)\n-sha256");
        assertThat(refusal.remedy().operation()).isEqualTo("workflow resume");
        assertThat(refusal.remedy().options()).containsOnlyKeys("migrate");
    }

    @ParameterizedTest
    @CsvSource({"echo touch wrong > next.sh, +touch wrong", "rm next.sh, -touch right"})
    void aFileThatChangesUnderALiveRunnerStopsItBeforeTheNextStep(String change, String shown) {
        write("next.sh", "touch right\n");
        Workflow workflow = flow(
                "first: {run: [sh, -c, '" + change + "'], next: second}\nsecond: {run: sh next.sh, next: done}",
                "files: [next.sh]");

        Refusal refusal = runs.run(workflow, Map.of()).refusal().orElseThrow();

        assertThat(refusal.code()).isEqualTo(ErrorCode.VERSION_CONFLICT);
        assertThat(refusal.message()).contains(shown);
        assertThat(dir.resolve("wrong")).doesNotExist();

        write("next.sh", "touch right\n");
        RunId stopped = runs.unfinished().stream()
                .filter(run -> run.step().equals("second"))
                .findAny()
                .orElseThrow()
                .id();
        assertThat(runs.resume(stopped).orElseThrow().state()).isEqualTo(RunState.SUCCEEDED);
        assertThat(dir.resolve("right")).exists();
    }

    @Test
    void aCheckoutWithOtherLineEndsIsNoChange() throws IOException {
        for (String name : List.of("flow.yaml", "deps.lock", "fixer.md")) {
            write(name, "\uFEFF" + Files.readString(dir.resolve(name)).replace("\n", "\r\n"));
        }

        assertThatOutcome(runs.resume(id)).isOk();
    }

    @Test
    void aMigrationKeepsWhatWasDoneAndAsksAnew() {
        Workflow changed = flow(
                STEPS.replace("7", "8").replace("next: done", "next: add")
                        + "add: {run: cat, with: {sum: n + m}, produces: {sum: int}, next: done}",
                "inputs: {m: {type: int, default: 10}}");

        runs.migrate(id, changed).orElseThrow();
        String gate = runs.resume(id).orElseThrow().questions().get(0).gate();

        assertThatOutcome(runs.answer(id, "ask.2", Map.of())).isRefused(ErrorCode.TOO_LATE);
        runs.answer(id, gate, Map.of()).orElseThrow();
        assertThat(runs.resume(id).orElseThrow().fields()).containsEntry("sum", 17L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ask        | confirm    | stands at the step ask, which is gone
            n: int     | n: string  | saved field n is "7", which is no string
            \\bn(?=[]:]) | m        | field m is read here, but is not produced
            """)
    void aStateThatDoesNotFitIsNotMigrated(String before, String after, String why) {
        Outcome<Run> migrated = runs.migrate(id, flow(STEPS.replaceAll(before, after), FILES));

        assertThatOutcome(migrated).isRefused(ErrorCode.VERSION_CONFLICT);
        assertThat(migrated.refusal().orElseThrow().message()).contains(why);
        assertThat(runs.resume(id, flow(STEPS, FILES)).orElseThrow().questions())
                .extracting(Question::gate)
                .containsExactly("ask.2");
    }

    @Test
    void anEffectInDoubtSurvivesAMigrationAndIsSettledByTheNewVerify() {
        String deploy = "deploy: {run: \"sh -c 'echo x >> log; exit 1'\", once: true, next: done}";
        RunId doubted = run(flow(deploy)).id();

        assertThatOutcome(runs.migrate(doubted, flow(deploy.replace("once: true,", ""))))
                .isRefused(ErrorCode.VERSION_CONFLICT);
        runs.migrate(doubted, flow(deploy.replace("next", "verify: [echo, '{\"happened\": true}'], next")))
                .orElseThrow();

        assertThat(runs.resume(doubted).orElseThrow().state()).isEqualTo(RunState.SUCCEEDED);
        assertThat(dir.resolve("log")).hasContent("x");
    }
}
