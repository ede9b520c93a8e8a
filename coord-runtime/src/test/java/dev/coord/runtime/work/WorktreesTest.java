package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.queue.MergeStrategy;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.GitCoord;
import dev.coord.task.TaskState;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Collected;
import dev.coord.work.PostCreate;
import dev.coord.work.Removed;
import dev.coord.work.Work;
import dev.coord.work.WorkSettings;
import dev.coord.work.Worktree;
import dev.coord.work.Worktrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorktreesTest extends Fleet {
    private static final Worktrees.GcOption FORCE = Worktrees.GcOption.FORCE;

    private String skipped(Worktrees.GcOption... options) {
        Collected collected = worktrees().gc(options);
        assertThat(collected.removed()).isEmpty();
        assertThat(collected.skipped()).hasSize(1);
        return collected.skipped().get(0).reason();
    }

    @Test
    void squashedWorkIsKnownToHaveLandedEvenOnceItsRemoteBranchIsGone() {
        main.addOrigin(dir.resolve("origin.git"));
        queueSettings = QueueSettings.builder().strategy(MergeStrategy.SQUASH).build();
        configure(WorkSettings.builder().remote("origin"));
        Work work = start("a", "1");
        in(work).write("file", "x");
        work.commitAndSubmit("Add");
        work.release().orElseThrow();
        assertThat(skipped(FORCE)).contains("waits to land");
        merge();
        main.git("push", "origin", "--delete", work.branch());

        assertThat(worktrees().gc(Worktrees.GcOption.DRY_RUN).removed()).hasSize(1);
        assertThat(work.worktree()).exists();
        assertThat(worktrees().gc().removed()).hasSize(1);
        assertThat(work.worktree()).doesNotExist();
    }

    @Test
    void freshBranchIsNotTakenForLandedAndGetsItsGrace() {
        Work work = start("a", "1");
        assertThat(skipped(FORCE)).contains("held by a");

        clock.advance(Duration.ofMinutes(89));
        assertThat(skipped()).contains("worktrees.gc_grace", "--force");

        clock.advance(Duration.ofMinutes(1));
        assertThat(worktrees().gc().removed()).hasSize(1);
        assertThat(work.renew().isRefused(ErrorCode.STALE_TOKEN)).isTrue();
    }

    @Test
    void uncommittedWorkNeedsForceAndComesBack() {
        Work work = start("a", "1");
        in(work).write("draft", "x");
        clock.advance(Duration.ofDays(1));
        assertThat(skipped()).contains("draft", "--force");
        assertThat(worktrees().destroy(work.worktree(), false).isRefused(ErrorCode.WOULD_LOSE_WORK))
                .isTrue();

        String snapshot = worktrees().gc(FORCE).removed().get(0).snapshot();

        assertThat(worktrees().restore(snapshot).path().resolve("draft")).hasContent("x");
    }

    @Test
    void commitsNeedPushingOnlyIfThereIsARemote() {
        main.addOrigin(dir.resolve("origin.git"));
        configure(WorkSettings.builder().remote("origin"));
        Work work = start("a", "1");
        CommitId head = in(work).commit("file", "x");
        clock.advance(Duration.ofDays(1));
        assertThat(skipped()).contains("unpushed", "--force");

        configure(WorkSettings.builder());
        assertThat(worktrees().gc().removed()).hasSize(1);
        assertThat(main.resolve(work.branch())).isEqualTo(head);
    }

    @Test
    void handedOverWorktreeGoesOnlyWhileItIsUnchanged() throws IOException {
        Work old = start("a", "1");
        in(old).write("draft", "x");
        old.release().orElseThrow();
        start("b", "1");

        in(old).write("late", "y");
        assertThat(worktrees().gc().removed()).isEmpty();

        Files.delete(old.worktree().resolve("late"));
        assertThat(worktrees().gc().removed()).extracting(Removed::path).containsExactly(old.worktree());
    }

    @Test
    void worktreeWhoseDirectoryIsGoneIsForgotten() throws IOException {
        Files.move(start("a", "1").worktree(), dir.resolve("moved away"));

        assertThat(worktrees().status().get(0).changes()).isNull();
        clock.advance(Duration.ofDays(1));
        assertThat(worktrees().gc().removed()).hasSize(1);
        assertThat(dir.resolve("moved away/README.md")).exists();
    }

    @Test
    void destroyTakesAnothersLiveWorktreeOnlyByForceAndFreesItsTask() {
        Work work = start("a", "1");

        assertThat(refusal(worktrees().destroy(work.worktree(), false))).contains("held by a", "--force");
        assertThatThrownBy(() -> worktrees().destroy(work.worktree().resolve("sub"), true))
                .hasMessageContaining("not a worktree");
        assertThatThrownBy(() -> worktrees().destroy(main.path(), true)).hasMessageContaining("not a worktree");

        worktrees().destroy(work.worktree(), true).orElseThrow();
        assertThat(task("1").state()).isEqualTo(TaskState.READY);
    }

    @Test
    void createNeedsALiveLeaseWhoseTokenThenSubmits() {
        Worktrees own = worker("a").worktrees();
        assertThat(refusal(own.create("agent/x"))).contains("live lease");
        Lease lease = agent("a").leases().acquire(Resource.branch("agent/x")).orElseThrow();
        assertThat(worktrees().create("agent/x").isRefused(ErrorCode.HELD)).isTrue();

        Worktree made = own.create("agent/x").orElseThrow();

        assertThat(own.create("agent/x").orElseThrow()).isEqualTo(made);
        assertThat(made.manifest().token()).isEqualTo(lease.token());
        ScratchRepository.at(made.path()).write("file", "x");
        assertThat(worker("anyone")
                        .resume(made.path())
                        .commitAndSubmit("Add")
                        .entry()
                        .agent())
                .isEqualTo("a");
        lease.close();
        assertThat(skipped()).contains("worktrees.gc_grace");
        clock.advance(Duration.ofHours(1));
        assertThat(worktrees().gc().removed()).hasSize(1);
    }

    @Test
    void onlyAdoptionGivesAWorktreeToCoordAndItRunsNoStep() {
        configure(WorkSettings.builder().postCreate(List.of(new PostCreate.Run(List.of("touch", "ran")))));
        main.git("worktree", "add", "-b", "agent/own", "../own");
        Path own = main.path().resolveSibling("own");
        assertThat(worktrees().gc(FORCE)).isEqualTo(new Collected(List.of(), List.of()));
        agent("a").leases().acquire(Resource.branch("agent/own")).orElseThrow();

        assertThat(worker("a").worktrees().adopt(own).orElseThrow().origin()).isEqualTo(Worktree.Origin.ADOPTED);

        assertThat(own.resolve("ran")).doesNotExist();
        worker("a").worktrees().destroy(own, false).orElseThrow();
        assertThat(own).doesNotExist();
    }

    @Test
    void anotherStoresWorktreeIsLeftAlone() {
        start("a", "1");

        try (GitCoord other =
                GitCoord.builder(main.path()).store(new InMemoryStore()).open()) {
            assertThat(other.agent("b").worktrees().gc().skipped())
                    .singleElement()
                    .asString()
                    .contains("another store");
        }
    }

    @Test
    void rebaseInProgressIsNotCleanThoughNoFileHasChanged() {
        Work work = start("a", "1");
        in(work).commit("file", "x");
        in(work).git("-c", "sequence.editor=sed -i.bak s/^pick/edit/", "rebase", "-q", "-i", "HEAD~1");
        clock.advance(Duration.ofDays(1));

        assertThat(in(work).git("status", "--porcelain")).isEmpty();
        assertThat(skipped()).contains("a rebase in progress");
    }

    @Test
    void gcFinishesARemovalThatDiedEvenWithinTheGrace() throws IOException {
        Work work = start("a", "1");
        in(work).write("draft", "x");
        work.release().orElseThrow();
        Path record = Path.of(in(work).git("rev-parse", "--absolute-git-dir").strip());
        Files.writeString(record.resolve("locked"), "coord is removing it\n");
        Files.move(
                work.worktree(),
                work.worktree().resolveSibling(".coord-removing-" + record.getFileName() + "-" + work.token()));

        String snapshot = worktrees().gc().removed().get(0).snapshot();

        assertThat(main.git("show", snapshot + ":draft")).isEqualTo("x");
        assertThat(main.path().resolve(".worktrees")).isEmptyDirectory();
    }
}
