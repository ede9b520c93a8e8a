package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.task.TaskState;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Collected;
import dev.coord.work.PostCreate;
import dev.coord.work.Removed;
import dev.coord.work.Work;
import dev.coord.work.WorkSettings;
import dev.coord.work.Worktrees.GcOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionKeepsWorkTest extends Fleet {
    private Work work;

    @BeforeEach
    void startTask() {
        main.write("src/file", "x").commit(".gitignore", ".notes/\nbuild/\n");
        work = start("a", "1");
    }

    @Test
    void smallIgnoredFolderIsKeptAndALargeOneIsNamed() {
        in(work).write(".notes/plan.md", "the plan").write("build/out", "x".repeat(6 << 20));
        clock.advance(Duration.ofDays(1));

        Removed planned = worktrees().gc(GcOption.DRY_RUN).removed().get(0);
        Removed removed = worktrees().gc().removed().get(0);

        Path restored = worktrees().restore(removed.snapshot()).path();
        assertThat(restored.resolve(".notes/plan.md")).hasContent("the plan");
        assertThat(restored.resolve("build")).doesNotExist();
        assertThat(planned.notKept()).containsExactly("build/").isEqualTo(removed.notKept());
    }

    @ParameterizedTest
    @ValueSource(strings = {"commit", "edit", "stash"})
    void repositoryDeepInAnIgnoredFolderStaysWhileItHasWorkOfItsOwn(String kind) {
        ScratchRepository clone = main.cloneTo(work.worktree().resolve("build/deps/lib"));
        clone.write("README.md", "only here");
        switch (kind) {
            case "commit" -> clone.commitAll("Only here");
            case "stash" -> clone.git("stash");
            default -> {}
        }
        clock.advance(Duration.ofDays(1));

        assertThat(skipped(GcOption.FORCE)).contains("build/deps/lib");

        clone.git("reset", "--hard", "origin/main");
        clone.git("stash", "clear");
        assertThat(worktrees().gc().skipped()).isEmpty();
        assertThat(work.worktree()).doesNotExist();
    }

    @Test
    void repositoriesThatGitStatusNeverShowsStayToo() {
        in(work).git("init", "--quiet", "src");
        in(work).git("init", "--quiet", "--bare", "build/saved.git");
        in(work).git("push", "--quiet", "build/saved.git", "HEAD:refs/heads/saved");
        in(work).write("build/cache/.git", "");
        clock.advance(Duration.ofDays(1));

        assertThat(skipped(GcOption.FORCE)).contains("\"src", "build/saved.git").doesNotContain("cache");
    }

    @Test
    void shallowCloneOfATagIsNobodysWorkButACommitThatOnlyATagKeepsIs() {
        main.git("tag", "v1");
        in(work).git(
                        "clone",
                        "--quiet",
                        "--depth=1",
                        "--branch=v1",
                        main.path().toUri().toString(),
                        "build/dep");
        clock.advance(Duration.ofDays(1));
        assertThat(worktrees().gc(GcOption.DRY_RUN).removed()).hasSize(1);

        ScratchRepository dependency = ScratchRepository.at(work.worktree().resolve("build/dep"));
        dependency.commit("fix", "only here");
        dependency.git("tag", "mine");
        dependency.git("checkout", "--quiet", "v1");

        assertThat(skipped(GcOption.FORCE)).contains("build/dep");
    }

    @Test
    void commitsOfASubmoduleThatIsNoLongerCheckedOutStay() {
        in(work).git(
                        "-c",
                        "protocol.file.allow=always",
                        "submodule",
                        "add",
                        main.path().toString(),
                        "lib");
        ScratchRepository.at(work.worktree().resolve("lib")).commit("fix", "only here");
        in(work).commitAll("Add a submodule");
        in(work).git("submodule", "deinit", "lib");
        clock.advance(Duration.ofDays(1));

        assertThat(skipped(GcOption.FORCE)).contains("modules/lib");
    }

    @Test
    void worktreeThatIsNotMountedKeepsItsLeaseAndItsGrace() throws IOException {
        in(work).write("draft", "x");
        Path away = Files.move(work.worktree().getParent(), dir.resolve("not mounted"));

        assertThat(skipped(GcOption.FORCE)).contains("held by a");
        assertThat(task("1").state()).isEqualTo(TaskState.HELD);
        clock.advance(Duration.ofMinutes(31));
        assertThat(skipped()).contains("gc_grace");

        Files.move(away, work.worktree().getParent());
        assertThat(work.submit("Draft").isOk()).isTrue();
    }

    @Test
    void aHandOverThatIsUndoneAtItsLastStepLeavesTheWorkForTheNextHolder() throws IOException {
        in(work).write("draft", "Not committed.");
        work.release().orElseThrow();
        Path obstacle = dir.resolve("obstacle");
        String block = "m=$(git rev-parse --absolute-git-dir)/coord-manifest; mkdir $m && echo $m > " + obstacle;
        configure(WorkSettings.builder().postCreate(List.of(new PostCreate.Run(List.of("sh", "-c", block)))));
        assertThatThrownBy(() -> start("b", "1")).hasMessageContaining("coord-manifest");
        Files.delete(Path.of(Files.readString(obstacle).strip()));
        configure(WorkSettings.builder());
        clock.advance(Duration.ofDays(1));

        worktrees().gc();

        assertThat(start("c", "1").worktree().resolve("draft")).hasContent("Not committed.");
    }

    private String skipped(GcOption... options) {
        Collected collected = worktrees().gc(options);
        assertThat(collected.removed()).isEmpty();
        return collected.skipped().get(0).reason();
    }
}
