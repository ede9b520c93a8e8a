package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.coord.cli.program.ThisProgram;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.queue.Merger;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitCoord;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers in processes of their own, through outages, signals and restarts. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class WorkerProcessesTest {
    private static final Duration WAIT = Duration.ofMinutes(3);

    @TempDir
    Path dir;

    private final List<Child> children = new ArrayList<>();
    private ScratchRepository repo;
    private GitCoord coord;
    private Tasks tasks;
    private Path runs;

    @BeforeEach
    void createRepository() {
        repo = ScratchRepository.create(dir.resolve("repo"));
        coord = GitCoord.open(repo.path());
        tasks = coord.agent("planner").tasks();
        runs = dir.resolve("runs");
    }

    @AfterEach
    void endAll() {
        children.forEach(Child::close);
        coord.close();
    }

    @Test
    void anOutageOfAMinuteParksNothingAndCostsFewRuns() throws Exception {
        tasks.addAll(IntStream.range(0, 12).mapToObj(n -> TaskSpec.of("t" + n)).toList());
        try (Merger merger = coord.queue().startMerger(candidate -> Verdict.passed())) {
            for (String name : List.of("a", "b", "c")) {
                launch(
                        name,
                        "test -e $RUNS.over || { echo $COORD_TASK >> $RUNS; echo Out of quota; exit 1; }; touch $COORD_TASK");
            }
            awaitFirstRun();
            Thread.sleep(Duration.ofMinutes(1).toMillis());
            Files.createFile(dir.resolve("runs.over"));

            assertThat(children)
                    .allSatisfy(child ->
                            assertThat(child.await()).as(child.errors()).isEqualTo(new Exit.Exited(0)));
            merger.awaitIdle(WAIT).orElseThrow();
        }
        System.out.println("outage: " + Files.readAllLines(runs).size() + " failed runs");
        assertThat(Files.readAllLines(runs)).hasSizeBetween(2, 10);
        assertThat(tasks.list()).hasSize(12).allMatch(task -> task.landedCommit() != null && task.failures() == 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aTaskThatAlwaysFailsIsParked(int healthy) throws Exception {
        repo.commit("coord.yaml", "tasks: {backoff: 10ms}\n");
        tasks.add(TaskSpec.of("poison"));
        IntStream.range(0, healthy).forEach(n -> tasks.add(TaskSpec.of("t" + n)));

        Child worker = launch("a", "test $COORD_TASK != poison || { echo run >> $RUNS; exit 7; }; touch $COORD_TASK");

        assertThat(worker.await()).as(worker.errors()).isEqualTo(new Exit.Exited(7));
        assertThat(Files.readAllLines(runs)).hasSize(5);
        assertThat(tasks.list())
                .allMatch(task ->
                        task.state() == (task.id().value().equals("poison") ? TaskState.PARKED : TaskState.SUBMITTED));
    }

    @Test
    void aQuestionEndsTheRunWithStatusThreeAndCostsOneMoreRun() throws Exception {
        tasks.add(TaskSpec.of("t"));
        String agent = """
        echo run >> $RUNS
        if grep -q Blue $COORD_BRIEF; then touch blue; else echo '{"ending": "question", "summary": "Which?"}' > $COORD_RESULT; fi
        """;
        assertThat(launch("a", agent).await()).isEqualTo(new Exit.Exited(3));
        tasks.answer(new TaskId("t"), "Blue").orElseThrow();

        assertThat(launch("a", agent).await()).isEqualTo(new Exit.Exited(0));
        assertThat(Files.readAllLines(runs)).hasSize(2);
    }

    /** A terminal and a service manager signal the command together with coord, and it may die first. */
    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM", "HUP"})
    @EnabledOnOs(OS.LINUX)
    void aSignalToTheWholeGroupBlamesNobody(String signal) throws Exception {
        tasks.add(TaskSpec.of("t"));
        List<String> command = new ArrayList<>(List.of("setsid", "env", "--default-signal"));
        command.addAll(ThisProgram.command(Main.class));
        command.addAll(
                List.of("run", "--until-empty", "--", "sh", "-c", "touch draft; echo run >> " + runs + "; sleep 600"));
        Child worker = Launch.of(repo.path(), command).timeout(WAIT).start();
        children.add(worker);
        awaitFirstRun();

        assertThat(Launch.of(dir, List.of("sh", "-c", "kill -s " + signal + " -- -" + worker.pid()))
                        .run()
                        .exit())
                .isEqualTo(new Exit.Exited(0));
        worker.await();

        assertThat(tasks.attempts(new TaskId("t")))
                .extracting(AttemptRecord::ending)
                .containsExactly(Ending.Kind.STOPPED);
        assertThat(tasks.get(new TaskId("t")))
                .extracting(Task::state, Task::failures)
                .containsExactly(TaskState.READY, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "another"})
    void aRestartedWorkerDoesNotWaitOutTheLeaseOfTheOneThatWasKilled(String name) throws Exception {
        tasks.add(TaskSpec.of("t"));
        Child first = launch("a", "touch draft; echo run >> $RUNS; sleep 600");
        awaitFirstRun();
        ProcessHandle.of(first.pid()).orElseThrow().destroyForcibly();
        first.await();

        Child second = launch(name, "test -e draft");

        assertThat(second.await()).as(second.errors()).isEqualTo(new Exit.Exited(0));
        assertThat(tasks.attempts(new TaskId("t")))
                .extracting(AttemptRecord::ending)
                .containsExactly(Ending.Kind.LOST, Ending.Kind.DONE);
        assertThat(tasks.get(new TaskId("t")).failures()).isZero();
    }

    private Child launch(String name, String script) {
        Child child = Cli.in(repo.path())
                .as(name)
                .with("RUNS", runs.toString())
                .launch("run", "--commit", "--until-empty", "--ttl", "1h", "--", "sh", "-c", script)
                .start();
        children.add(child);
        return child;
    }

    private void awaitFirstRun() {
        await().atMost(WAIT).until(() -> Files.exists(runs));
    }
}
