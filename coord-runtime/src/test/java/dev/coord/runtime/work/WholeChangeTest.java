package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lands is all that the agent changed, and nothing that it did not. */
@Tag("slow")
class WholeChangeTest extends Fleet {
    private ScratchRepository library;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void landedSubmoduleBumpStandsAfterASync(boolean conflicts) {
        Work work = startWithSubmodule();
        in(work).commit("mine", "x");
        if (conflicts) {
            main.commit("mine", "y");
        }
        CommitId bumped = bumpOnTarget();

        assertThat(work.sync().isOk()).isNotEqualTo(conflicts);
        in(work).write("mine", "z");
        work.commitAndSubmit("Retry");
        merge();

        assertThat(main.git("rev-parse", "main:lib")).isEqualTo(bumped.value());
        assertThat(main.git("show", "main:mine")).isEqualTo("z");
    }

    @Test
    void aSubmodulesHungFetchIsCutAndTriedAgain() {
        Work work = startWithSubmodule();
        CommitId bumped = bumpOnTarget();
        Path serve = ScratchRepository.at(dir)
                .script("serve", "mkdir \"$0.hung\" && exec sleep 3600; exec git upload-pack \"$@\"");
        lib(work).git("config", "remote.origin.uploadpack", "'" + serve + "'");
        lib(work).git("config", "coord.stallTimeout", "2s");

        work.sync().orElseThrow();

        assertThat(dir.resolve("serve.hung")).exists();
        assertThat(lib(work).resolve("HEAD")).isEqualTo(bumped);
    }

    @Test
    void submoduleThatTheAgentsOwnMergeLeftBehindIsRefused() {
        Work work = startWithSubmodule();
        in(work).commit("mine", "x");
        CommitId bumped = bumpOnTarget();
        in(work).git("merge", "--no-edit", "main");

        assertThat(refusal(work.submit("Retry"))).contains("\"lib\"", "undo", "git checkout " + bumped);
        work.release().orElseThrow();
        Work next = start("b", "1");
        assertThat(refusal(next.submit())).contains("\"lib\"", "undo");

        lib(next).git("fetch", "--quiet");
        lib(next).git("checkout", "--quiet", bumped.value());
        next.commitAndSubmit("Retry");
        merge();
        assertThat(main.git("rev-parse", "main:lib")).isEqualTo(bumped.value());
    }

    @Test
    void deliberateDowngradeLandsEvenAfterAHandOver() {
        Work work = startWithSubmodule();
        CommitId old = library.resolve("HEAD");
        bumpOnTarget();
        work.sync().orElseThrow();
        lib(work).git("checkout", "--quiet", old.value());
        work.release().orElseThrow();

        start("b", "1").commitAndSubmit("Downgrade");
        merge();

        assertThat(main.git("rev-parse", "main:lib")).isEqualTo(old.value());
    }

    @Test
    void conflictOverASubmoduleWaitsForTheAgent() {
        Work work = startWithSubmodule();
        lib(work).commit("ours", "x");
        in(work).commitAll("Ours");
        CommitId bumped = bumpOnTarget();
        assertThat(work.sync().isRefused(ErrorCode.CONFLICT)).isTrue();

        assertThat(refusal(work.submit("Go on"))).contains("\"lib\"", "git add");

        lib(work).git("fetch", "--quiet");
        lib(work).git("merge", "--no-edit", bumped.value());
        lib(work).git("push", "--quiet", "origin", "HEAD:refs/heads/both");
        in(work).git("add", "lib");
        assertThat(work.submit("Both").isOk()).isTrue();
    }

    @Test
    void unpushedSubmoduleCommitIsRefusedForTheNextHolderToo() {
        Work work = startWithSubmodule();
        CommitId fix = lib(work).commit("fix", "x");
        assertThat(refusal(work.submit("Fix"))).contains("\"lib\"", "Push");
        work.release().orElseThrow();

        Work next = start("b", "1");
        assertThat(refusal(next.submit())).contains("\"lib\"", "Push");

        lib(next).git("push", "--quiet", library.path().toString(), "HEAD:refs/tags/fix");
        next.submit().orElseThrow();
        merge();
        assertThat(main.git("rev-parse", "main:lib")).isEqualTo(fix.value());
    }

    @ParameterizedTest
    @ValueSource(strings = {"../library", "file"})
    void pointerWithoutACheckoutLandsOnceItsSourceHasTheCommit(String url) {
        addSubmodule();
        main.git(
                "config",
                "--file",
                ".gitmodules",
                "submodule.lib.url",
                url.equals("file") ? "file://" + library.path() : url);
        main.git("commit", "--quiet", "--allow-empty", "--all", "--message", "Name the source");
        ScratchRepository elsewhere = library.cloneTo(dir.resolve("elsewhere"));
        Work work = start("a", "1");
        in(work).git("update-index", "--cacheinfo", "160000," + elsewhere.commit("next", "x") + ",lib");
        assertThat(refusal(work.submit("Bump"))).contains("\"lib\"", "Push");

        elsewhere.git("push", "--quiet", "origin", "HEAD:refs/heads/next");
        assertThat(work.submit().isOk()).isTrue();
    }

    @Test
    void conflictOverASubmoduleThatIsNotCheckedOutWaitsToo() {
        addSubmodule();
        Work work = start("a", "1");
        CommitId ours = library.cloneTo(dir.resolve("elsewhere")).commit("ours", "x");
        in(work).git("update-index", "--cacheinfo", "160000," + ours + ",lib");
        work.commit("Ours").orElseThrow();
        bumpOnTarget();
        assertThat(work.sync().isRefused(ErrorCode.CONFLICT)).isTrue();
        work.release().orElseThrow();

        assertThat(refusal(start("b", "1").submit("Go on"))).contains("\"lib\"", "git add");
    }

    @Test
    void pathsThatAreDeclaredUncheckedAreNotRefused() {
        Work work = start("a", "1");
        ScratchRepository.create(work.worktree().resolve("app"));
        in(work).git("update-index", "--skip-worktree", "README.md");
        in(work).write("README.md", "local").write("quoted", ">>>>>>> deep\n").commitAll("Odd on purpose");
        assertThat(work.submit().isOk()).isFalse();

        main.write(".git/info/attributes", "* coord-unchecked\n");

        assertThat(work.submit().isOk()).isTrue();
    }

    @Test
    void workInASubmoduleIsNotDroppedByAStartInPlace() {
        Work work = startWithSubmodule();
        in(work).write("lib/README.md", "edited");
        work.release().orElseThrow();

        assertThat(refusal(worker("b")
                        .start(StartRequest.task("1").here(main.path()).detached())))
                .contains("\"lib\"", "--here");
    }

    @Test
    void editsInASubmoduleAreRefusedForTheNextHolderToo() {
        Work work = startWithSubmodule();
        in(work).write("mine", "x").write("lib/README.md", "edited");
        assertThat(refusal(work.submit("Edit"))).contains("\"lib\"");
        work.release().orElseThrow();

        Work next = start("b", "1");

        assertThat(refusal(next.submit("Edit"))).contains("\"lib\"");
        assertThat(lib(next).git("status", "--porcelain")).isEqualTo(" M README.md");
        lib(next).git("restore", ".");
        assertThat(next.submit("Edit").isOk()).isTrue();
        assertThat(lib(work).read("README.md")).isEqualTo("edited");
    }

    @Test
    void filesInASubmoduleThatIsNotCheckedOutAreRefused() {
        addSubmodule();
        Work work = start("a", "1");
        in(work).write("lib/unseen", "x").commit("mine", "x");
        assertThat(refusal(work.submit())).contains("\"lib\"");
        work.release().orElseThrow();

        assertThat(refusal(start("b", "1").submit())).contains("\"lib\"");
    }

    @Test
    void committedFolderWithItsOwnGitIsRefusedByPath() throws IOException {
        Work work = start("a", "1");
        ScratchRepository.create(work.worktree().resolve("app"));
        in(work).commitAll("Scaffold");
        assertThat(refusal(work.submit())).contains("\"app\"", "git rm --cached");

        in(work).git("rm", "--cached", "app");
        Files.move(work.worktree().resolve("app/.git"), dir.resolve("app.git"));
        work.commitAndSubmit("Scaffold");
        merge();

        assertThat(main.path().resolve("app/README.md")).exists();
    }

    @Test
    void nestedRepositoryIsNotDroppedByAHandOver() {
        Work work = start("a", "1");
        ScratchRepository.create(work.worktree().resolve("app"));
        in(work).write("mine", "x");
        work.release().orElseThrow();

        assertThat(refusal(start("b", "1").submit("Scaffold"))).contains("nested repository \"app/\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"assume-unchanged", "skip-worktree"})
    void hiddenEditsAreRefused(String mark) throws IOException {
        main.commit("gone", "x");
        Work work = start("a", "1");
        in(work).git("update-index", "--" + mark, "README.md", "gone");
        Files.delete(work.worktree().resolve("gone"));
        in(work).write("README.md", "hidden").commit("mine", "x");

        assertThat(refusal(work.submit())).contains("\"README.md\", \"gone\"", "--no-" + mark);
        assertThat(refusal(work.submit("All"))).contains("README.md");

        in(work).git("update-index", "--no-" + mark, "README.md", "gone");
        assertThat(work.submit("All").isOk()).isTrue();
    }

    @Test
    void fileOutsideASparseCheckoutIsCommitted() {
        main.write("in/file", "x").commit("out/file", "x");
        Work work = start("a", "1");
        in(work).git("sparse-checkout", "set", "in");
        in(work).write("in/new", "x").write("out/new", "x");

        work.commitAndSubmit("Add");

        assertThat(in(work).git("ls-tree", "-r", "--name-only", "HEAD")).contains("out/file", "out/new");
    }

    @Test
    void whatACommitHookLeavesUncommittedIsRefused() {
        Work work = start("a", "1");
        Path hook = main.write(".git/hooks/pre-commit", "#!/bin/sh\ngit reset -q -- second\n")
                .path()
                .resolve(".git/hooks/pre-commit");
        assertThat(hook.toFile().setExecutable(true)).isTrue();
        in(work).write("first", "x").write("second", "x");

        assertThat(refusal(work.submit("Both"))).contains("\"second\"");
    }

    private void addSubmodule() {
        library = ScratchRepository.create(dir.resolve("library"));
        main.git(
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "add",
                library.path().toString(),
                "lib");
        main.commitAll("Add a submodule");
    }

    private Work startWithSubmodule() {
        addSubmodule();
        Work work = start("a", "1");
        checkOutSubmodules(work);
        return work;
    }

    private static void checkOutSubmodules(Work work) {
        in(work).git("-c", "protocol.file.allow=always", "submodule", "update", "--init");
    }

    private CommitId bumpOnTarget() {
        CommitId bumped = library.commit("next", "x");
        main.git("-C", "lib", "pull", "--quiet");
        main.commitAll("Bump");
        return bumped;
    }

    private static ScratchRepository lib(Work work) {
        return ScratchRepository.at(work.worktree().resolve("lib"));
    }
}
