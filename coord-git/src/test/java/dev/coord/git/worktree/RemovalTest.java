package dev.coord.git.worktree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.git.Git;
import dev.coord.git.disk.Disk;
import dev.coord.spi.worktree.Checkout;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Removed;
import dev.coord.work.WorkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemovalTest extends Scene {
    private Checkout checkout;
    private ScratchRepository tree;
    private Path record;

    @BeforeEach
    void createWorktree() {
        checkout = create("agent/1");
        tree = in(checkout);
        record = main.path().resolve(".git/worktrees/agent-1");
    }

    @Test
    void restoreBringsBackEverythingButBuildOutput() {
        tree.commit("done", "x");
        tree.write("staged", "1").git("add", "staged");
        tree.write("staged", "2")
                .write("sub/new", "3")
                .write("sub/.env", "secret")
                .write("build/out", "4".repeat(6 << 20));
        String status = tree.git("status", "--porcelain", "--branch");

        Removed removed = checkout.remove().orElseThrow();

        assertThat(main.path().resolve(".worktrees")).isEmptyDirectory();
        assertThat(main.git("worktree", "list").lines()).hasSize(1);
        assertThat(removed.ignoredFiles().resolve("sub/.env")).hasContent("secret");
        assertThat(main.git("ls-tree", "-r", "--name-only", removed.snapshot()))
                .contains("sub/new")
                .doesNotContain(".env");
        main.git("gc", "--quiet", "--prune=now");

        ScratchRepository restored = in(checkouts.restore(removed.snapshot(), null));

        assertThat(restored.git("status", "--porcelain", "--branch")).isEqualTo(status);
        assertThat(restored.read("sub/.env") + restored.read("staged") + restored.git("show", ":staged"))
                .isEqualTo("secret21");
        assertThat(restored.path().resolve("build")).doesNotExist();
    }

    @Test
    void recordThatPointsAtSomebodyElsesDirectoryDeletesNothing() throws IOException {
        Path foreign = Files.createDirectories(dir.resolve("foreign")).toRealPath();
        Files.writeString(foreign.resolve("precious"), "x");
        main.git("worktree", "add", "../linked");

        for (Path victim : List.of(foreign, main.path(), main.path().resolveSibling("linked"))) {
            Files.writeString(record.resolve("gitdir"), victim.resolve(".git") + "\n");

            assertThat(refusal(checkouts.list().get(0).remove())).contains("not the worktree");
            assertThat(victim).isNotEmptyDirectory();
        }
    }

    @Test
    void refusesWhatASnapshotCannotHold() {
        tree.git("update-index", "--assume-unchanged", "README.md");
        assertThat(checkout.obstacleToRemoval()).isEmpty();
        tree.write("README.md", "hidden");
        assertThat(refusal(checkout.remove())).contains("assume-unchanged", "README.md");

        tree.git("init", "--quiet", "vendor/lib");
        assertThat(refusal(checkout.remove())).contains("nested repository", "vendor/lib");

        main.git("worktree", "lock", tree.path().toString());
        assertThat(refusal(checkout.remove())).contains("locked");
        assertThat(tree.read("README.md")).isEqualTo("hidden");
    }

    @Test
    void submoduleWithItsOwnWorkStopsIt() {
        ScratchRepository library = ScratchRepository.create(dir.resolve("library"));
        tree.git(
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "add",
                library.path().toString(),
                "lib");
        tree.commitAll("Add a submodule");
        ScratchRepository submodule = ScratchRepository.at(tree.path().resolve("lib"));

        submodule.write("edit", "x");
        assertThat(refusal(checkout.remove())).contains("submodule", "lib");
        submodule.commitAll("Only here");
        tree.commitAll("Move the submodule");
        assertThat(refusal(checkout.remove())).contains("submodule", "lib");

        submodule.git("push", "origin", "HEAD:refs/heads/saved");
        assertThat(checkout.remove().isOk()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void removalThatDiedHalfwayIsFinishedByTheNext(boolean hadProof) throws IOException {
        tree.write("draft", "uncommitted");
        if (hadProof) {
            String snapshot =
                    ((GitCheckout) checkout).snapshot().orElseThrow().save(Git.in(main.path()), checkout.worktree());
            Files.writeString(record.resolve("coord-removed"), snapshot);
            Files.delete(tree.path().resolve("draft"));
            Files.delete(tree.path().resolve(".git"));
        }
        Files.writeString(record.resolve("locked"), "coord is removing it\n");
        Files.move(tree.path(), tree.path().resolveSibling(".coord-removing-agent-1-1"));
        main.git("worktree", "prune");
        assertThat(checkout.isHalfRemoved()).isTrue();

        Removed removed = checkouts.list().get(0).remove().orElseThrow();

        assertThat(main.git("show", removed.snapshot() + ":draft")).isEqualTo("uncommitted");
        assertThat(main.path().resolve(".worktrees")).isEmptyDirectory();
        assertThat(checkouts.list()).isEmpty();
    }

    @Test
    void whatWasStagedSurvivesADirectoryThatIsGone() {
        tree.write("staged", "only in the index").git("add", "staged");
        Disk.delete(tree.path());

        Removed removed = checkout.remove().orElseThrow();

        assertThat(main.git("show", removed.snapshot() + ":staged")).isEqualTo("only in the index");
        assertThat(checkouts.list()).isEmpty();
    }

    @Test
    void aWorktreeThatMovedWithItsRepositoryIsNotTakenForGone() throws IOException {
        tree.write("draft", "uncommitted");
        main = ScratchRepository.at(Files.move(main.path(), dir.resolve("renamed")));
        configure(WorkSettings.builder());

        assertThat(refusal(checkouts.list().get(0).remove())).contains("has moved");
        assertThatThrownBy(() -> create("agent/1-2", "agent/1")).hasMessageContaining("has moved");

        main.git("worktree", "repair", ".worktrees/agent-1");
        assertThat(in(create("agent/1-3", "agent/1")).read("draft")).isEqualTo("uncommitted");
    }
}
