package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.process.Child;
import dev.coord.git.worktree.WorktreeRescue;
import dev.coord.runtime.RunResult;
import dev.coord.runtime.TaskRunner;
import dev.coord.runtime.watch.Supervision;
import dev.coord.task.TaskId;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Tag("slow")
class SupervisorTest extends Fleet {
    private static final Duration SILENCE = Duration.ofMillis(700);

    private RunResult supervise(int relaunches, String script) {
        Supervision terms = new Supervision(SILENCE, relaunches, Duration.ofMillis(1), dir.resolve("bundles"));
        return TaskRunner.of(gitAgent("a"), List.of("sh", "-c", script))
                .env("DIR", dir.toString())
                .outputTo(dir.resolve("output"))
                .committing()
                .supervised(terms)
                .run(StartRequest.task("1"))
                .orElseThrow();
    }

    private Event event(String kind) {
        return agent("operator")
                .events()
                .await(EventQuery.all().kinds(kind), Duration.ofMinutes(1))
                .get(0);
    }

    /** A zombie has no command. */
    private boolean isRunning(String pidFile) throws IOException {
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(dir.resolve(pidFile)).strip()))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void hungCommandIsRelaunchedWithItsUncommittedFileAndWithoutItsLock() throws IOException {
        // Git is killed while it holds the index, and the rest of the tree hangs for good.
        RunResult result = supervise(1, """
                if [ $COORD_RELAUNCHES = 1 ]; then cat draft; exec git add draft; fi
                echo precious > draft; echo more >> README.md
                GIT_EDITOR='kill -9 $PPID; :' git -c user.name=a -c user.email=a@localhost commit --all 2>/dev/null
                sleep 600 & echo $! > "$DIR/grandchild"; wait
                """);
        merge();

        assertThat(result).isInstanceOf(RunResult.Submitted.class);
        assertThat(main.git("show", "main:draft")).isEqualTo("precious");
        assertThat(dir.resolve("output")).content().endsWith("precious\n");
        assertThat(isRunning("grandchild")).isFalse();
        assertThat(event("CommandRelaunched").text("clearedLocks").orElseThrow())
                .contains("index.lock");
        ScratchRepository elsewhere = ScratchRepository.create(dir.resolve("elsewhere"));
        elsewhere.git(
                "fetch",
                event("CommandHung").text("bundle").orElseThrow(),
                event("CommandHung").text("snapshot").orElseThrow());
        assertThat(elsewhere.git("show", "FETCH_HEAD:draft")).isEqualTo("precious");
    }

    @Test
    void commandThatKeepsHangingIsGivenUpWithItsWorkKept() {
        RunResult result = supervise(1, "echo try >> tries; exec sleep 600");

        assertThat(result).isEqualTo(new RunResult.Hung(new TaskId("1")));
        assertThat(in(start("b", "1")).read("tries")).isEqualTo("try\ntry\n");
    }

    @Test
    void withoutASnapshotThereIsNoRepair() throws Exception {
        Files.writeString(dir.resolve("bundles"), "A file is in the way.");
        CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(
                () -> supervise(0, "touch file; until [ -e \"$DIR/go\" ]; do sleep 0.05; done"));
        assertThat(event("RepairRefused").text("reason").orElseThrow()).contains("bundles");
        Files.createFile(dir.resolve("go"));

        assertThat(run.get()).isInstanceOf(RunResult.Submitted.class);
    }

    @Test
    void eachSignOfLifeIsEnough() throws Exception {
        CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(() -> supervise(0, """
                for sign in 'echo .' 'echo . >> file' 'touch "$COORD_PULSE"' 'touch "$DIR/beat"'; do
                  for i in 1 2 3 4 5 6 7 8 9 10 11 12; do eval "$sign"; sleep 0.1; done
                done
                """));
        tickUntil(() -> {
            if (dir.resolve("beat").toFile().delete()) {
                agent("anybody").heartbeats().beat("a");
            }
            return run.isDone();
        });

        assertThat(run.get()).isInstanceOf(RunResult.Submitted.class);
        assertThat(events()).doesNotContain("CommandHung");
    }

    @Test
    void lockOfALiveGitIsKeptThoughItIsNotOpen() {
        Work work = start("a", "1");
        WorktreeRescue rescue = new WorktreeRescue(GitRepository.discover(main.path()), work.worktree());
        try (Child user = Git.in(main.path())
                .launch("update-ref", "--stdin")
                .interactive()
                .start()) {
            user.send("start\nverify refs/heads/" + work.branch() + " " + main.resolve("HEAD") + "\nprepare\n");
            assertThat(user.awaitOutput("prepare: ok")).isTrue();

            WorktreeRescue.Locks locks = rescue.clearOrphanedLocks();
            assertThat(locks.cleared()).isEmpty();
            assertThat(locks.kept())
                    .singleElement()
                    .satisfies(lock -> assertThat(lock).exists());
        }
    }

    @Test
    void bundlesInsideTheRepositoryAreRefused() {
        assertThatThrownBy(() -> TaskRunner.of(gitAgent("a"), List.of("true"))
                        .supervised(Supervision.DEFAULT.withBundles(Path.of("x"))))
                .hasMessageContaining("inside the repository");
    }
}
