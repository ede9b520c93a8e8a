package dev.coord.workflow;

import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.Coordinator;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.core.Coord;
import dev.coord.core.json.Json;
import dev.coord.lease.Grant;
import dev.coord.runtime.workflow.OpenRuns;
import dev.coord.task.TaskState;
import dev.coord.testkit.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest extends Bench {
    @Test
    void aCommandGetsJsonAndNoShellReadsIt() {
        String text = "$(touch hit); 'é' \"x\"\n";
        Workflow workflow = flow(
                "echo: {run: cat, with: {said: text, twice: 'n.map(x, x * 2.0)'}, produces: {said: string, twice: list<double>}, next: done}",
                "inputs: {text: string, n: list<double>}");

        Run run = runs.run(workflow, Map.of("text", text, "n", "[1, 2.5]")).orElseThrow();

        assertThat(run.fields()).containsEntry("said", text).containsEntry("twice", List.of(2.0, 5.0));
    }

    @Test
    void wrongInputsStartNothing() {
        Workflow workflow = flow("one: {run: 'true', next: done}", "inputs: {n: int}");

        assertThatThrownBy(() -> run(workflow)).hasMessageContaining("lacks the field n");
        assertThatThrownBy(() -> runs.run(workflow, Map.of("n", "1.5"))).hasMessageContaining("must be int");
        assertThatThrownBy(() -> runs.run(workflow, Map.of("n", 1, "m", 1))).hasMessageContaining("no field \"m\"");
        assertThatThrownBy(() -> run(flow("one: {handler: absent, next: done}")))
                .hasMessageContainingAll("flow.yaml:3:3", "absent");
        assertThat(runs.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo '{"n": "7"}'                  | has the text "7" for n, which must be int
            echo '{"n": 99999999999999999999}' | must be int
            echo '{"m": 7}'                    | lacks the field n
            echo '{"n": 1} and more'           | not one JSON object
            sh -c 'echo broken >&2; exit 3'    | exited with status 3. broken
            ./absent                           | Cannot run "./absent"
            """)
    void aFailureTakesItsEdgeWithTheReasonAndNoField(String command, String reason) {
        Run run = run(
                flow(
                        "one:\n  run: |\n    " + command
                                + "\n  produces: {n: int}\n  next: done\n  on_failure: repair\nrepair: {stop: failed, with: [failure]}"));

        assertThat(run.state()).isEqualTo(RunState.FAILED);
        assertThat(run.result().get("failure")).asString().contains(reason);
        assertThat(run.fields()).doesNotContainKey("n");
    }

    @Test
    void aCommandIsEndedAtItsTimeout() {
        assertThat(run(flow("one: {run: sleep 600, timeout: 20ms, next: done}")).failure())
                .contains("ran longer than 20ms");
    }

    @Test
    void onlyASummaryGoesOnAndTheWholeOutputIsKept() throws IOException {
        String log = "start" + "😀".repeat(100_000) + "end";
        runs = runs.withHandler("loud", call -> Map.of("log", log, "undeclared", 1))
                .withHandler("many", call -> Map.of("all", Collections.nCopies(100_000, 1)));

        Run run = run(
                flow(
                        "one: {handler: loud, produces: {log: string}, next: two}\ntwo: {handler: many, produces: {all: list<int>}, next: done}"));

        Path whole = runs.outputs(run.id()).resolve("one.1-1.out");
        assertThat(run.fields()).containsOnlyKeys("log");
        assertThat(run.fields().get("log"))
                .asString()
                .hasSizeLessThan(8500)
                .startsWith("start😀")
                .endsWith("😀end")
                .contains(whole.toString());
        assertThat(Json.mapper().readTree(Files.readString(whole)).get("log").asText())
                .isEqualTo(log);
        assertThat(run.failure()).contains("larger than 65536 bytes");
    }

    @Test
    void retriesPauseLongerEachTimeUnderOneKey() {
        List<StepCall> calls = new CopyOnWriteArrayList<>();
        List<Instant> times = new CopyOnWriteArrayList<>();
        runs = runs.withHandler("flaky", call -> {
            calls.add(call);
            times.add(clock.instant());
            throw new IOException("Refused.");
        });
        Workflow workflow = flow("one: {handler: flaky, timeout: 30d, retry: {attempts: 3, backoff: 1m}, next: done}");

        Run run = advancing(Duration.ofSeconds(5), inBackground(() -> runs.run(workflow, Map.of())));

        assertThat(run.failure()).contains("IOException: Refused.");
        assertThat(calls).extracting(StepCall::attempt).containsExactly(1, 2, 3);
        assertThat(calls).extracting(StepCall::idempotencyKey).containsOnly(run.id() + ".one.1");
        assertThat(Duration.between(times.get(0), times.get(1))).isGreaterThanOrEqualTo(Duration.ofMinutes(1));
        assertThat(Duration.between(times.get(1), times.get(2))).isGreaterThanOrEqualTo(Duration.ofMinutes(2));
    }

    @Test
    void aGroupRunsUpToItsLimitAtOnceAndGathersInOrder() {
        CyclicBarrier three = new CyclicBarrier(3);

        Semaphore room = new Semaphore(3);
        runs = runs.withHandler("square", call -> {
            assertThat(room.tryAcquire()).isTrue();
            three.await();
            room.release();
            return Map.of("squares", call.with().get("square"));
        });

        Run run = run(flow(
                "all: {each: {n: numbers}, limit: 3, parallel: {one: {handler: square, with: {square: n * n}, produces: {squares: int}}}, next: done}",
                "inputs: {numbers: {type: list<int>, default: [1, 2, 3, 4, 5, 6]}}"));

        assertThat(run.fields()).containsEntry("squares", List.of(1L, 4L, 9L, 16L, 25L, 36L));
    }

    @Test
    void aTaskThatIsNotDoneInTimeIsCancelled() {
        write("fixer.md", "Be careful.\n");
        Workflow workflow = flow(
                "fix: {task: Mend it, agent: fixer, with: {n: 1 + 1}, timeout: 1h, next: done}",
                "agents: {fixer: {instructions: fixer.md}}");

        Run run = advancing(Duration.ofMinutes(10), inBackground(() -> runs.run(workflow, Map.of())));

        assertThat(run.failure()).contains("not done in time");
        assertThat(agent.tasks().list()).singleElement().satisfies(task -> {
            assertThat(task.state()).isEqualTo(TaskState.CANCELLED);
            assertThat(task.tags()).containsExactly("fixer");
            assertThat(task.body()).contains("Be careful.", "{\"n\":2}");
        });
    }

    @Test
    void oneRunnerHasARunAndCancellingEndsItsTasksAndCommands() {
        Workflow workflow = flow(
                "all: {parallel: {fix: {task: Mend it, agent: fixer}, nap: {run: \"sh -c 'touch napping; exec sleep 600'\"}}, next: done}",
                "agents: {fixer: }");
        RunId id = runs.start(workflow, Map.of()).id();
        CompletableFuture<Outcome<Run>> driven = inBackground(() -> runs.resume(id));
        await(() ->
                Files.exists(dir.resolve("napping")) && !agent.tasks().list().isEmpty());

        assertThatOutcome(runs.resume(id)).isRefused(ErrorCode.HELD);
        assertThat(runs.get(id).runner()).isEqualTo("runner");
        runs.cancel(id).orElseThrow();

        assertThat(driven.join().orElseThrow().state()).isEqualTo(RunState.CANCELLED);
        assertThat(agent.tasks().unfinished()).isEmpty();
        assertThat(runs.unfinished()).isEmpty();
    }

    @Test
    void aLiveRunnerKeepsItsRunAndADeadOnesIsTakenOver() {

        Semaphore entered = new Semaphore(0);
        Workflow workflow = flow("one: {handler: work, timeout: 30d, next: done}");
        RunId id = runs.start(workflow, Map.of()).id();
        Semaphore waiting = new Semaphore(0);
        Workflows second = runs.withHandler("work", call -> Map.of()).withProgress(line -> waiting.release());
        // The first runner's own clock stands still, so its lease is renewed only when this test does it.
        Coordinator other = Coord.builder(store.connect())
                .platform(new ManualClock().platform())
                .open();
        CompletableFuture<Outcome<Run>> first = inBackground(() -> Workflows.of(other.agent("first"), dir)
                .withHandler("work", call -> {
                    entered.release();
                    new Semaphore(0).acquire();
                    return Map.of();
                })
                .resume(id));
        try (other) {
            entered.acquireUninterruptibly();
            Grant grant = agent.leases().holder(OpenRuns.role(id.value())).orElseThrow();
            CompletableFuture<Outcome<Run>> early = inBackground(() -> second.resume(id));
            waiting.acquireUninterruptibly();
            clock.advance(Duration.ofSeconds(1));
            agent.leases().renew(grant.resource(), grant.token()).orElseThrow();
            assertThatOutcome(early.join()).isRefused(ErrorCode.HELD);
            assertThat(first).isNotDone();

            assertThat(advancing(Duration.ofSeconds(1), inBackground(() -> second.resume(id)))
                            .state())
                    .isEqualTo(RunState.SUCCEEDED);
        }
    }

    @ParameterizedTest
    @CsvSource({"name: ../Ship it!,../Ship it!,ship-it", "name: Выпуск,Выпуск,run", "'',nightly,nightly"})
    void aRunsIdIsPlainWhateverItsWorkflowIsCalled(String line, String name, String slug) {
        Run run = run(Workflow.parse(dir.resolve("nightly.yaml"), line + "\nsteps: {done: {stop: succeeded}}"));

        assertThat(run.workflow()).isEqualTo(name);
        assertThat(run.id().value()).matches(slug + "-[0-9a-f]{12}");
    }

    @Test
    void anExpressionWithNoValueFailsItsStep() {
        String inputs = "inputs: {n: {type: int, default: 0}}";

        assertThat(run(flow("one: {run: 'true', with: {share: 1 / n}, next: done}", inputs))
                        .failure())
                .contains("\"1 / n\" has no value");
        assertThat(run(flow("one: {run: 'true', next: [{if: 1 / n > 0, to: done}, done]}", inputs))
                        .failure())
                .contains("/ by zero");
    }

    @Test
    void aTaskThatIsCompletedWithNoLandingProducesNoCommit() {
        Workflow workflow = flow(
                "prüfen: {task: Mend it, agent: fixer, produces: {commit: string}, next: done}", "agents: {fixer: }");
        CompletableFuture<Outcome<Run>> driven = inBackground(() -> runs.run(workflow, Map.of()));
        await(() -> !agent.tasks().list().isEmpty());

        agent.tasks().complete(agent.tasks().list().get(0).id()).orElseThrow();

        assertThat(driven.join().orElseThrow().fields()).isEqualTo(Map.of("commit", ""));
    }
}
