package dev.coord.runtime.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.queue.Merger;
import dev.coord.queue.MergerReport;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Settings;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The main checkout is on a branch that is older than the target's settings. */
@Tag("slow")
class TargetSettingsTest {
    private static final Duration WAIT = Duration.ofMinutes(3);

    @TempDir
    Path root;

    private ScratchRepository repo;
    private ScratchRepository origin;

    @BeforeEach
    void create() {
        repo = ScratchRepository.create(root.resolve("repo"));
        origin = repo.addOrigin(root.resolve("origin.git"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutAFileOfItsOwnTheTargetsCounts(boolean localTargetIsOldToo) {
        leaveTheCheckoutBehind("remote: origin\n", localTargetIsOldToo);

        try (GitCoord coord = GitCoord.open(repo.path())) {
            submitATask(coord);

            assertThat(drain(coord).landed()).isOne();
            assertThat(origin.landedOn("main")).containsExactly("e1");
        }
    }

    @Test
    void theDefaultBranchLeadsToTheTargetThatItNames() {
        repo.git("branch", "old");
        repo.commit("coord.yaml", "target: develop\n");
        repo.git("checkout", "-q", "-b", "develop");
        repo.commit("coord.yaml", "target: develop\nmax_hold: 3h\n");
        repo.git("checkout", "-q", "old");

        try (GitCoord coord = GitCoord.open(repo.path())) {
            assertThat(coord.queue().target()).isEqualTo("develop");
            assertThat(coord.settings().work().maxHold()).isEqualTo(Duration.ofHours(3));
        }
    }

    @Test
    void aRemotesFileThatDoesNotNameThatRemoteIsNotTheTargets() {
        leaveTheCheckoutBehind("max_hold: 3h\n", true);

        try (GitCoord coord = GitCoord.open(repo.path())) {
            assertThat(coord.settings()).isEqualTo(Settings.DEFAULT);
        }
    }

    @ParameterizedTest
    @CsvSource({"remote: origin, false", "remote: origin, true", "target: develop, false"})
    void anOutdatedFileLandsNothingWhereTheTargetsOwnDoesNotSay(String setting, boolean localTargetIsOldToo) {
        repo.commit("coord.yaml", "max_hold: 3h\n");
        leaveTheCheckoutBehind(setting + "\n", localTargetIsOldToo);

        try (GitCoord coord = GitCoord.open(repo.path())) {
            submitATask(coord);

            assertThat(drain(coord).paused()).contains(setting);
            assertThat(repo.landedOn("main")).isEmpty();
            assertThat(coord.agent("a").tasks().unfinished()).hasSize(1);
        }
    }

    @Test
    void aMergerThatIsStartedAgainWithTheTargetsFileGoesOn() {
        repo.commit("coord.yaml", "max_hold: 3h\n");
        leaveTheCheckoutBehind("remote: origin\n", false);
        try (GitCoord coord = GitCoord.open(repo.path())) {
            submitATask(coord);
            assertThat(drain(coord).paused()).contains("git restore --source=main coord.yaml");
        }

        repo.git("restore", "--source=main", "coord.yaml");

        try (GitCoord coord = GitCoord.open(repo.path())) {
            assertThat(drain(coord)).returns(1, MergerReport::landed).returns(null, MergerReport::paused);
            assertThat(origin.landedOn("main")).containsExactly("e1");
        }
    }

    @Test
    void aProgramThatChoosesThePlaceItselfHasTheLastWord() {
        repo.commit("coord.yaml", "remote: origin\n");

        try (GitCoord coord =
                GitCoord.builder(repo.path()).settings(Settings.DEFAULT).open()) {
            submitATask(coord);

            assertThat(drain(coord).landed()).isOne();
            assertThat(repo.landedOn("main")).containsExactly("e1");
        }
    }

    private void leaveTheCheckoutBehind(String settings, boolean localTargetToo) {
        repo.git("branch", "old");
        repo.commit("coord.yaml", settings);
        repo.git("push", "-q", "origin", "main");
        repo.git("checkout", "-q", "old");
        if (localTargetToo) {
            repo.git("branch", "-f", "main", "old");
        }
    }

    private static void submitATask(GitCoord coord) {
        coord.agent("a").tasks().add(TaskSpec.of("t"));
        try (Work work = coord.agent("a").start("t").orElseThrow()) {
            ScratchRepository.at(work.worktree()).commit("a.txt", "a\n");
            work.submit().orElseThrow();
        }
    }

    private static MergerReport drain(GitCoord coord) {
        try (Merger merger = coord.queue().startMerger(candidate -> Verdict.passed())) {
            return merger.awaitIdle(WAIT).orElseThrow();
        }
    }
}
