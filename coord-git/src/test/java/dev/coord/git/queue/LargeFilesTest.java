package dev.coord.git.queue;

import static dev.coord.git.queue.QueueFixture.NOT_BROKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.git.Git;
import dev.coord.git.hook.Hooks;
import dev.coord.queue.EntryState;
import dev.coord.queue.Merger;
import dev.coord.queue.Submission;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Git LFS uploads from a {@code pre-push} hook, which it cannot install where another has that name. */
@Tag("slow")
class LargeFilesTest {
    @TempDir
    Path root;

    private QueueFixture fixture;
    private ScratchRepository repo;
    private ScratchRepository origin;

    @BeforeEach
    void create() {
        fixture = new QueueFixture(root);
        repo = fixture.repo;
        origin = fixture.withRemote();
        boolean installed = Git.in(root).attempt("lfs", "version").exit().succeeded();
        if (!installed) {
            String why = "The tests with Git LFS are skipped, since git-lfs is not installed.";
            assertThat(System.getenv("CI")).as(why).isNull();
            System.out.println(why);
            Assumptions.abort(why);
        }
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatLandsHasItsObjectsWhoeverOwnsThePrePushHook(boolean usersOwn) throws IOException {
        if (usersOwn) {
            repo.script(".git/hooks/pre-push", "exit 0");
        }
        Hooks.of(repo.path(), "origin").install("main");
        commitTwoVersions();
        repo.git("push", "-q", "origin", "art");
        Submission entry = fixture.queue().submit("art").orElseThrow();

        ScratchRepository elsewhere = origin.cloneTo(root.resolve("merger"));
        Hooks.of(elsewhere.path(), "origin").install("main");
        useLfs(elsewhere);
        try (Merger merger =
                fixture.queues(elsewhere).open(fixture.engine.session("merger")).startMerger(NOT_BROKEN)) {
            assertThat(merger.awaitIdle(QueueFixture.WAIT).orElseThrow().paused())
                    .isNull();
        }

        assertThat(entry.entry().state()).isEqualTo(EntryState.LANDED);
        assertThatAFreshCloneHasBothVersions("origin/main^2");
    }

    @ParameterizedTest
    @CsvSource({"origin, false", "origin, true", ", true"})
    void aPersonsOwnPushUploadsThem(@Nullable String remote, boolean hooksPath) {
        if (hooksPath) {
            repo.git("config", "core.hooksPath", "tools/hooks");
        }
        Hooks.of(repo.path(), remote).install("main");
        commitTwoVersions();

        repo.git("push", "-q", "origin", "art");

        assertThatAFreshCloneHasBothVersions("origin/art");
    }

    private void commitTwoVersions() {
        useLfs(repo);
        repo.git("checkout", "-q", "-b", "art");
        repo.git("lfs", "track", "*.bin");
        repo.commit("logo.bin", "a sketch");
        repo.commit("logo.bin", "the logo");
    }

    private void assertThatAFreshCloneHasBothVersions(String revision) {
        ScratchRepository fresh = origin.cloneTo(root.resolve("fresh"));
        useLfs(fresh);
        assertThat(fresh.git("cat-file", "blob", revision + ":logo.bin")).contains("oid sha256:");
        fresh.git("checkout", "-q", "-f", revision + "~");
        assertThat(fresh.read("logo.bin")).isEqualTo("a sketch");
        fresh.git("checkout", "-q", "-f", revision);
        assertThat(fresh.read("logo.bin")).isEqualTo("the logo");
    }

    private static void useLfs(ScratchRepository clone) {
        clone.git("lfs", "install", "--local", "--skip-repo");
    }
}
