package dev.coord.git.worktree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.spi.worktree.Checkout;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.PostCreate;
import dev.coord.work.Synced;
import dev.coord.work.WorkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CreationTest extends Scene {
    @Test
    void sixteenAtOnceAllGetWorktreesFromTheRemoteTipAndLeaveNoTrace() throws Exception {
        ScratchRepository other = main.addOrigin(dir.resolve("origin.git")).cloneTo(dir.resolve("other"));
        CommitId landed = other.commit("dependency", "landed elsewhere");
        other.git("push");
        configure(WorkSettings.builder().remote("origin"));
        ExecutorService agents = Executors.newFixedThreadPool(16);

        for (Future<Checkout> made : agents.invokeAll(IntStream.range(0, 16)
                .<Callable<Checkout>>mapToObj(i -> () -> create("agent/" + i))
                .toList())) {
            assertThat(made.get().committedHead().orElseThrow()).isEqualTo(landed);
        }

        agents.shutdown();
        assertThat(checkouts.list()).hasSize(16);
        assertThat(main.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void aTrackingRefThatAKilledGitLeftLockedStopsNoStart() {
        ScratchRepository other = main.addOrigin(dir.resolve("origin.git")).cloneTo(dir.resolve("other"));
        CommitId landed = other.commit("dependency", "landed elsewhere");
        other.git("push");
        configure(WorkSettings.builder().remote("origin"));
        main.write(".git/refs/remotes/origin/main.lock", "");

        assertThat(create("agent/1").committedHead().orElseThrow()).isEqualTo(landed);
    }

    @Test
    void aRemoteOrATargetThatIsNotThereIsWrongInput() {
        configure(WorkSettings.builder().remote("origin").target("trunk"));
        assertThatThrownBy(checkouts::freshTarget).hasMessageContaining("has no remote");

        main.addOrigin(dir.resolve("origin.git"));
        assertThatThrownBy(checkouts::freshTarget)
                .hasMessageContaining("has no branch")
                .extracting("code")
                .isEqualTo(ErrorCode.INVALID);
    }

    @Test
    void markersAreNotCommittedEvenOnceTheyAreStaged() {
        Checkout checkout = create("agent/1");
        in(checkout).commit("file", "ours\n");
        assertThat(checkout.merge(main.commit("file", "theirs\n")).isRefused(ErrorCode.CONFLICT))
                .isTrue();
        in(checkout).git("add", "--all");

        assertThat(refusal(checkout.commit("Resolve"))).contains("Conflict markers remain in \"file\"");

        in(checkout).write("file", "both\n");
        assertThat(checkout.commit("Resolve").isOk()).isTrue();
    }

    @Test
    void manifestIsFoundFromInsideAndNamesNeverCollide() {
        Checkout first = create("agent/a-b");
        Checkout second = create("agent-a/b");

        assertThat(second.worktree().path()).isNotEqualTo(first.worktree().path());
        assertThat(checkouts
                        .around(first.worktree().path().resolve("src/new"))
                        .orElseThrow()
                        .worktree())
                .isEqualTo(first.worktree());
        assertThat(checkouts.around(main.path())).isEmpty();
    }

    @Test
    void postCreateLinksCopiesAndRunsWithoutALineInStatus() {
        main.write("node_modules/lib.js", "lib").write(".env", "secret");
        configure(WorkSettings.builder()
                .postCreate(List.of(
                        new PostCreate.Symlink("node_modules/"),
                        new PostCreate.Copy("./.env"),
                        new PostCreate.Run(List.of("sh", "-c", "mkdir build; printf %s $COORD_BRANCH > build/out")))));

        ScratchRepository tree = in(create("agent/1"));

        assertThat(tree.path().resolve("node_modules")).isSymbolicLink();
        assertThat(tree.read(".env") + tree.read("build/out")).isEqualTo("secretagent/1");
        assertThat(tree.git("status", "--porcelain")).isEmpty();

        checkouts.list().get(0).remove().orElseThrow();
        assertThat(main.read("node_modules/lib.js")).isEqualTo("lib");
    }

    @Test
    void failedStepLeavesNeitherWorktreeNorBranch() {
        main.write("notes", "not ignored");
        for (PostCreate step : List.of(
                new PostCreate.Run(List.of("false")),
                new PostCreate.Run(List.of("./absent")),
                new PostCreate.Copy("notes"),
                new PostCreate.Symlink("absent"))) {
            configure(WorkSettings.builder().postCreate(List.of(step)));

            assertThatThrownBy(() -> create("agent/1")).hasMessageContaining("worktrees.post_create");

            assertThat(main.path().resolve(".worktrees")).isEmptyDirectory();
            assertThat(checkouts.branchNames()).containsExactly("main");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/etc/passwd", "../x", "a/../../x", ".", ".git/config"})
    void stepTakesOnlyAPathInsideTheCheckout(String path) {
        assertThatThrownBy(() -> new PostCreate.Copy(path)).hasMessageContaining("worktrees.post_create");
    }

    @Test
    void branchThatExistsIsNeverTakenOrDeleted() {
        main.git("branch", "agent/1");

        assertThatThrownBy(() -> create("agent/1")).hasMessageContaining("exists");

        assertThat(checkouts.tip("agent/1")).isPresent();
    }

    @Test
    void readingStatusNeitherTakesNorNeedsTheIndexLock() throws IOException {
        Checkout checkout = create("agent/1");
        ScratchRepository tree = in(checkout);
        Path index = main.path().resolve(".git/worktrees/agent-1/index");
        // A changed timestamp is what makes a plain "git status" lock the index and rewrite it.
        Files.setLastModifiedTime(tree.path().resolve("README.md"), FileTime.fromMillis(1_000_000));
        byte[] before = Files.readAllBytes(index);

        assertThat(checkout.changes().orElseThrow().clean()).isTrue();
        assertThat(checkout.obstacleToRemoval()).isEmpty();
        assertThat(index).hasBinaryContent(before);

        tree.git("status");
        assertThat(Files.readAllBytes(index)).isNotEqualTo(before);
    }

    @Test
    void worksInABareSha256Repository() {
        main = ScratchRepository.create(dir.resolve("sha256"), "--object-format=sha256")
                .addOrigin(dir.resolve("bare.git"));
        configure(WorkSettings.builder());
        in(create("agent/1")).write("draft", "half");

        Checkout next = create("agent/2", "agent/1");

        assertThat(main.git("show", next.commit("Finish").orElseThrow() + ":draft"))
                .isEqualTo("half");
    }

    @Test
    void conflictIsLeftToResolveAndItsMarkersAreNeverCommitted() {
        Checkout checkout = create("agent/1");
        in(checkout).commit("README.md", "ours\n");
        CommitId target = main.commit("README.md", "theirs\n");

        assertThat(refusal(checkout.merge(target))).contains("README.md");
        assertThat(refusal(checkout.commit("Too soon"))).contains("markers");

        in(checkout).write("README.md", "both\n");
        CommitId head = checkout.commit("-m #Resolve").orElseThrow();
        assertThat(checkout.merge(target).orElseThrow()).isEqualTo(new Synced(target, head, false));
        assertThat(in(checkout).git("log", "-1", "--format=%s")).isEqualTo("-m #Resolve");
    }

    @Test
    void worktreeThatLostItsLinkNeverCommitsToTheMainCheckout() throws IOException {
        Checkout checkout = create("agent/1");
        main.write("mine", "the user's");
        Files.delete(checkout.worktree().path().resolve(".git"));

        assertThatThrownBy(() -> checkout.commit("Oops")).hasMessageContaining(".git file");

        assertThat(main.git("status", "--porcelain")).isEqualTo("?? mine");
    }
}
