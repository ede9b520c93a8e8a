package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.lease.Lease;
import dev.coord.queue.EntryId;
import dev.coord.queue.Merger;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.QueueSettings;
import dev.coord.queue.WaitingFor;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.RunResult;
import dev.coord.runtime.TaskRunner;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import dev.coord.task.TaskState;
import dev.coord.work.StartRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TaskRunnerTest extends Fleet {
    private static final Duration WAIT = Duration.ofMinutes(3);

    private TaskRunner runner(String script) {
        return TaskRunner.of(gitAgent("a"), List.of("sh", "-c", script)).outputTo(dir.resolve("output"));
    }

    @Test
    void untilEmptyWaitsForAnEntryThatALiveMergerHolds() throws Exception {
        queueSettings = QueueSettings.builder().approvals(1).build();
        tasks().addAll(List.of(spec("t", "First"), spec("u", "Second", "t")));
        TaskRunner runner = runner("touch $COORD_TASK").committing();
        runner.run(StartRequest.task("t")).orElseThrow();
        EntryId first = task("t").entry();
        queue().pause("lunch");

        try (Merger merger = startMerger()) {
            merger.awaitIdle(Duration.ofMinutes(2));
            assertThat(queue().status().open())
                    .extracting(QueueEntry::waitingFor)
                    .containsExactly(WaitingFor.PAUSED);
            assertThat(worker("a").expectsMoreWork()).isTrue();
            CompletableFuture<List<RunResult>> run = CompletableFuture.supplyAsync(() -> runner.runUntilEmpty(
                            StartRequest.next(),
                            result -> queue().approve(task("u").entry()).orElseThrow())
                    .orElseThrow());

            queue().resume();
            merger.awaitIdle(Duration.ofMinutes(2));
            assertThat(worker("a").expectsMoreWork()).isTrue();
            queue().approve(first).orElseThrow();

            assertThat(run.get()).extracting(RunResult::task).containsExactly(new TaskId("u"));
        }
        assertThat(task("u").state()).isEqualTo(TaskState.DONE);
    }

    @Test
    void agentThatOnlyWritesFilesLandsAChainOfTasks() {
        tasks().addAll(List.of(spec("1", "First"), spec("2", "Second", "1")));

        try (Merger merger = startMerger()) {
            List<RunResult> results = runner(
                            "ls > seen-$COORD_TASK; cp $COORD_BRIEF brief-$COORD_TASK; test $COORD_TOKEN -gt 0")
                    .committing()
                    .runUntilEmpty(StartRequest.next(), result -> {})
                    .orElseThrow();
            assertThat(results).extracting(RunResult::exitStatus).containsExactly(0, 0);
        }

        assertThat(main.git("show", "main:seen-2")).contains("brief-1");
        assertThat(main.git("show", "main:brief-2")).contains("Second");
    }

    @Test
    void agentThatOnlyWritesFilesResolvesAConflict() {
        runner("echo ours > README.md").committing().run(StartRequest.task("1")).orElseThrow();
        main.commit("README.md", "theirs\n");
        merge();

        RunResult careless =
                runner("true").committing().run(StartRequest.task("1")).orElseThrow();
        assertThat(((RunResult.NotSubmitted) careless).reason().code()).isEqualTo(ErrorCode.CONFLICT);
        runner("grep -q README.md $COORD_BRIEF && grep -q theirs README.md && echo both > README.md")
                .committing()
                .run(StartRequest.task("1"))
                .orElseThrow();
        merge();

        assertThat(main.git("show", "main:README.md")).isEqualTo("both");
    }

    @Test
    void failingTaskKeepsItsWorkAndIsParked() {
        tasks().add(spec("1", "Hopeless"));

        List<RunResult> results = runner("echo try >> tries; exit 7")
                .runUntilEmpty(StartRequest.next(), result -> {})
                .orElseThrow();

        assertThat(results).hasSize(TaskSettings.DEFAULT.maxAttempts()).allMatch(result -> result.exitStatus() == 7);
        assertThat(task("1").state()).isEqualTo(TaskState.PARKED);
        assertThat(worktrees().list())
                .anySatisfy(
                        last -> assertThat(last.path().resolve("tries")).hasContent("try\n".repeat(results.size())));
    }

    @Test
    void commandThatFailsAtEveryTaskLeavesTheRestOfTheBacklogAlone() {
        tasks().addAll(IntStream.rangeClosed(1, 11)
                .mapToObj(n -> spec("" + n, "Fine"))
                .toList());

        List<RunResult> results = runner("echo try >> tries; exit 7")
                .runUntilEmpty(StartRequest.next(), result -> {})
                .orElseThrow();

        assertThat(RunResult.overallStatus(results)).isEqualTo(7);
        assertThat(task("11").failures()).isZero();
    }

    @Test
    void workThatGitCannotCommitIsAFailedAttemptAndTheRunGoesOn() {
        tasks().addAll(List.of(spec("1", "First"), spec("2", "Second")));

        List<RunResult> results = runner("touch file; test $COORD_TASK = 2 -o -e once"
                        + " || touch once $(git rev-parse --git-path index.lock)")
                .committing()
                .runUntilEmpty(StartRequest.next(), result -> {})
                .orElseThrow();

        assertThat(results).extracting(RunResult::exitStatus).containsExactly(5, 0, 0);
        assertThat(task("1").failures()).isOne();
    }

    @Test
    void commandThatTheLastHolderDeletedIsAFailedAttempt() {
        assertThat(main.write("agent", "#!/bin/sh\nrm agent; exit 1\n")
                        .path()
                        .resolve("agent")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        main.commitAll("Add the agent");
        TaskRunner runner = TaskRunner.of(gitAgent("a"), List.of("./agent")).outputTo(dir.resolve("output"));
        runner.run(StartRequest.task("1")).orElseThrow();

        assertThatThrownBy(() -> runner.run(StartRequest.task("1"))).hasMessageContaining("./agent");

        assertThat(task("1").failures()).isEqualTo(2);
    }

    @Test
    void untilEmptyDoesNotWaitForAMergerThatIsNotThere() {
        tasks().addAll(List.of(spec("1", "First"), spec("2", "Second", "1")));

        assertThat(runner("touch file")
                        .committing()
                        .runUntilEmpty(StartRequest.next(), result -> {})
                        .orElseThrow())
                .hasSize(1);
    }

    @Test
    void lostGrantEndsTheCommand() throws Exception {
        CompletableFuture<RunResult> run =
                CompletableFuture.supplyAsync(() -> runner("touch ../../../running; sleep 600")
                        .run(StartRequest.task("1").ttl(Duration.ofMillis(300)))
                        .orElseThrow());
        tickUntil(() -> Files.exists(dir.resolve("running")));

        tasks().cancel(new TaskId("1")).orElseThrow();
        tickUntil(run::isDone);

        assertThat(run.get()).isInstanceOf(RunResult.Lost.class);
        assertThat(run.get().exitStatus()).isEqualTo(75);
    }

    @Test
    void missingProgramFreesTheTask() {
        assertThatThrownBy(
                        () -> TaskRunner.of(gitAgent("a"), List.of("./absent")).run(StartRequest.task("1")))
                .hasMessageContaining("./absent");

        assertThat(task("1").state()).isEqualTo(TaskState.READY);
    }

    @Test
    void taskThatItsCommandCompletedIsNoLoss() throws Exception {
        CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(
                () -> runner("touch ../../../running; until test -e ../../../go; do sleep 0.05; done")
                        .run(StartRequest.task("1"))
                        .orElseThrow());
        tickUntil(() -> Files.exists(dir.resolve("running")));

        tasks().complete(new TaskId("1"), worktrees().list().get(0).manifest().token())
                .orElseThrow();
        Files.createFile(dir.resolve("go"));

        assertThat(run.get()).isEqualTo(new RunResult.Done(new TaskId("1")));
    }

    @Test
    void repeatedRunDoesNotRunItsCommandAgain() {
        TaskRunner runner = TaskRunner.of(gitAgent("a").withRequestId("id"), List.of("sh", "-c", "echo ran"))
                .outputTo(dir.resolve("output"));
        runner.run(StartRequest.task("1")).orElseThrow();

        assertThat(runner.run(StartRequest.task("1")).orElseThrow()).isInstanceOf(RunResult.Lost.class);
        assertThat(dir.resolve("output")).hasContent("ran");
    }

    @Test
    void commandIsLedToItsAgentsStore() {
        String url = "file:" + dir.resolve("elsewhere");
        try (GitCoord coord =
                GitCoord.builder(main.path()).store(url).namespace("shop").open()) {
            TaskRunner.of(coord.agent("a"), List.of("sh", "-c", "echo $COORD_STORE $COORD_NAMESPACE"))
                    .outputTo(dir.resolve("output"))
                    .run(StartRequest.task("1"))
                    .orElseThrow();
        }

        assertThat(dir.resolve("output")).hasContent(url + " shop");
    }

    @Test
    void repeatWhileTheFirstRunsStartsNothingAndLeavesItsGrantAlone() throws Exception {
        List<String> command = List.of(
                "sh", "-c", "echo ran >> $0/ran; touch file; until test -e $0/go; do sleep 0.05; done", dir.toString());
        List<Supplier<Outcome<Integer>>> kinds = List.of(
                () -> TaskRunner.of(gitAgent("a").withRequestId("task"), command)
                        .committing()
                        .run(StartRequest.task("1"))
                        .map(RunResult::exitStatus),
                () -> {
                    GitAgent agent = gitAgent("a").withRequestId("mutex");
                    return agent.runHolding(
                            agent.mutex("m").tryLock(Lease.DEFAULT_TTL).orElseThrow(), command);
                });
        for (Supplier<Outcome<Integer>> run : kinds) {
            CompletableFuture<Outcome<Integer>> first =
                    CompletableFuture.supplyAsync(run, task -> new Thread(task).start());
            await().atMost(WAIT).until(() -> Files.exists(dir.resolve("ran")));

            assertThat(run.get().toOptional().orElse(RunResult.NO_GRANT)).isEqualTo(RunResult.NO_GRANT);

            Files.createFile(dir.resolve("go"));
            assertThat(first.get().orElseThrow()).isZero();
            assertThat(dir.resolve("ran")).hasContent("ran");
            Files.delete(dir.resolve("ran"));
            Files.delete(dir.resolve("go"));
        }
    }

    @Test
    void untilEmptyRefusesARequestIdBeforeItStartsAnything() {
        tasks().add(spec("1", "First"));
        TaskRunner runner = TaskRunner.of(gitAgent("a").withRequestId("id"), List.of("true"));

        assertThatThrownBy(() -> runner.runUntilEmpty(StartRequest.next(), result -> {}))
                .hasMessageContaining("request id");
        assertThat(events()).doesNotContain("TaskStarted");
    }

    @Test
    void storeThatIsGoneAtTheReleaseDoesNotHideTheCommandsStatus() {
        Path store = dir.resolve("store");
        try (GitCoord coord =
                GitCoord.builder(main.path()).store("file:" + store).open()) {
            GitAgent agent = coord.agent("a");
            Lease lease = agent.mutex("m").tryLock(Lease.DEFAULT_TTL).orElseThrow();

            assertThat(agent.runHolding(lease, List.of("rm", "-r", store.toString()))
                            .orElseThrow())
                    .isZero();
        }
    }
}
