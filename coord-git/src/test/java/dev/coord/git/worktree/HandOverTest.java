package dev.coord.git.worktree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CommitId;
import dev.coord.spi.worktree.Checkout;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.HandOver;
import dev.coord.work.WorkSettings;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class HandOverTest extends Scene {
    @Test
    void commitsAndEveryKindOfChangePassOnAndTheOldWorktreeIsUntouched() throws IOException {
        Checkout dead = create("agent/1");
        ScratchRepository old = in(dead);
        CommitId head = old.write("gone", "x").commit("kept", "committed");
        old.write("kept", "staged").git("add", "kept");
        old.write("kept", "unstaged").write("new dir/-odd\n.txt", "untracked");
        Files.delete(old.path().resolve("gone"));
        String status = old.git("status", "--porcelain");
        Files.createFile(main.path().resolve(".git/worktrees/agent-1/index.lock"));

        ScratchRepository next = in(create("agent/1-2", "agent/never-made", "agent/1"));

        assertThat(next.resolve("HEAD")).isEqualTo(head);
        assertThat(next.git("status", "--porcelain")).isEqualTo(status).isEqualTo(old.git("status", "--porcelain"));
        assertThat(next.read("kept") + next.git("show", ":kept")).isEqualTo("unstagedstaged");
        assertThat(dead.isUnchangedSinceHandOver()).isTrue();
        old.write("late", "written by a stale process");
        assertThat(dead.isUnchangedSinceHandOver()).isFalse();
    }

    @Test
    void holderThatDidNothingLeavesTheNextOnTheFreshTarget() {
        create("agent/1");
        CommitId tip = main.commit("later", "x");

        Checkout next = create("agent/1-2", "agent/1");

        assertThat(next.committedHead().orElseThrow()).isEqualTo(tip);
        assertThat(next.worktree().handOver()).isNull();
    }

    @Test
    void mergeInProgressIsNotCleanAndPassesOnAsAMerge() {
        Checkout dead = create("agent/1");
        in(dead).commit("README.md", "ours\n");
        CommitId target = main.write("other", "x").commit("README.md", "theirs\n");
        dead.merge(target);
        assertThat(refusal(dead.committedHead())).contains("merge in progress");

        Checkout next = create("agent/1-2", "agent/1");

        assertThat(next.changes().orElseThrow().describe())
                .isEqualTo("a merge in progress; conflicts in \"README.md\"; uncommitted changes in \"other\"");
        in(next).write("README.md", "both\n");
        assertThat(main.resolve(next.commit("Resolve").orElseThrow() + "^2")).isEqualTo(target);
    }

    @Test
    void rebaseInProgressPassesOnEveryCommit() {
        Checkout dead = create("agent/1");
        ScratchRepository old = in(dead);
        old.commit("README.md", "ours\n");
        CommitId tip = old.commit("not-yet-replayed", "x");
        main.commit("README.md", "theirs\n");
        assertThatThrownBy(() -> old.git("rebase", "main")).hasMessageContaining("CONFLICT");
        old.write("notes", "untracked");
        assertThat(dead.changes().orElseThrow().operation()).isEqualTo("rebase");

        Checkout next = create("agent/1-2", "agent/1");

        assertThat(in(next).resolve("HEAD")).isEqualTo(tip);
        assertThat(in(next).git("status", "--porcelain")).isEqualTo("?? notes");
        HandOver handOver = next.worktree().handOver();
        assertThat(handOver.leftInSnapshot()).containsExactly("README.md");
        assertThat(main.git("show", handOver.snapshot() + ":README.md")).contains("<<<<<<<");
    }

    @Test
    void nestedRepositoryAndHiddenEditsDoNotStopIt() {
        ScratchRepository old = in(create("agent/1"));
        old.git("init", "--quiet", "nested");
        old.git("update-index", "--assume-unchanged", "README.md");
        old.write("README.md", "hidden").write("nested/file", "x");

        assertThat(in(create("agent/1-2", "agent/1")).read("README.md")).isEqualTo("hidden");
    }

    @Test
    void pushedCommitsPassToAnotherClone() {
        ScratchRepository elsewhere = main.addOrigin(dir.resolve("origin.git")).cloneTo(dir.resolve("elsewhere"));
        configure(WorkSettings.builder().remote("origin"));
        ScratchRepository old = in(create("agent/1"));
        checkouts.publish("agent/1", old.commit("work", "first"), undo -> {});
        old.git("commit", "--amend", "--message", "Rewritten");
        CommitId head = old.resolve("HEAD");
        assertThat(checkouts.isUnpushed(head)).isTrue();
        checkouts.publish("agent/1", head, undo -> {});
        assertThat(checkouts.isUnpushed(head)).isFalse();
        main = elsewhere;
        configure(WorkSettings.builder().remote("origin"));

        assertThat(create("agent/1-3", "agent/1-2", "agent/1").committedHead().orElseThrow())
                .isEqualTo(head);
    }
}
