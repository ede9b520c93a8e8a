package dev.coord.git.queue;

import static dev.coord.git.queue.QueueFixture.NOT_BROKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.coord.CommitId;
import dev.coord.core.engine.Engine;
import dev.coord.queue.AttributedLine;
import dev.coord.queue.Attribution;
import dev.coord.queue.Attribution.Evidence;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.queue.ForecastConflict;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.MergeStrategy;
import dev.coord.queue.Rejection;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.task.TaskId;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The queue with tasks: what it tells them, whose commits it holds back, and who made what. */
@Tag("slow")
class TaskQueueTest {
    @TempDir
    Path root;

    private QueueFixture fixture;

    @BeforeEach
    void create() {
        fixture = new QueueFixture(root);
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aTaskThatIsCancelledDuringItsCheckDoesNotLand() {
        Work work = fixture.start("ann", "t1");
        commit(work, "one.txt", "1\n");
        Submission entry = work.submit().orElseThrow();

        fixture.drain(candidate -> {
            fixture.agent("lead").tasks().cancel(new TaskId("t1")).orElseThrow();
            return Verdict.passed();
        });

        assertThat(entry.entry().state()).isEqualTo(EntryState.WITHDRAWN);
        assertThat(fixture.repo.landedOn("main")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEntryWithACommitOfATaskThatIsStillHeldWaitsForThatTask(boolean itLands) {
        Work x = fixture.start("ann", "x");
        Work y = fixture.start("bob", "y");
        commit(x, "x1.txt", "1\n");
        ScratchRepository.at(y.worktree()).git("merge", "-q", x.branch());
        commit(y, "y.txt", "y\n");
        commit(x, "x2.txt", "2\n");
        Submission stacked = y.submit().orElseThrow();

        assertThat(fixture.drain(NOT_BROKEN).landed()).isZero();
        assertThat(stacked.entry().waitingOn()).contains("task x");

        if (itLands) {
            x.submit().orElseThrow();
        } else {
            fixture.agent("lead").tasks().cancel(new TaskId("x")).orElseThrow();
        }
        fixture.drain(NOT_BROKEN);

        assertThat(fixture.repo.landedOn("main")).isEqualTo(itLands ? List.of("e2", "e1") : List.of());
        assertThat(Optional.ofNullable(stacked.entry().rejection()).map(Rejection::reason))
                .isEqualTo(itLands ? Optional.empty() : Optional.of(Rejection.Reason.DEPENDENCY_ABANDONED));
    }

    @Test
    void aTaskIsNotHeldUpByOneThatBuiltOnIt() {
        Work x = fixture.start("ann", "x");
        Work y = fixture.start("bob", "y");
        commit(x, "x1.txt", "1\n");
        ScratchRepository.at(y.worktree()).git("merge", "-q", x.branch());
        commit(x, "x2.txt", "2\n");
        x.submit().orElseThrow();

        assertThat(fixture.drain(NOT_BROKEN).landed()).isOne();
    }

    @Test
    void blameNamesEachHolderAndSaysUnknownForTheRest() {
        fixture.repo.commit("file.txt", "person\n");
        Work first = fixture.start("ann", "t1");
        commit(first, "file.txt", "person\nann\n");
        first.release().orElseThrow();
        Work second = fixture.start("bob", "t1");
        CommitId unlanded = commit(second, "file.txt", "person\nann\nbob\n");
        assertThat(fixture.queue().blameCommit(second.branch()))
                .isEqualTo(new Attribution(unlanded, "bob", new TaskId("t1"), null, Evidence.BRANCH));
        second.submit().orElseThrow();
        fixture.drain(NOT_BROKEN);

        assertThat(fixture.queue().blame("file.txt"))
                .extracting(
                        AttributedLine::text,
                        line -> line.attribution().agent(),
                        line -> line.attribution().evidence())
                .containsExactly(
                        tuple("person", null, Evidence.UNKNOWN),
                        tuple("ann", "ann", Evidence.LOG),
                        tuple("bob", "bob", Evidence.LOG));
        assertThatThrownBy(() -> fixture.queue().blame("--help")).hasMessageContaining("no file");
    }

    @ParameterizedTest
    @EnumSource(MergeStrategy.class)
    void theTrailersAloneAttributeALineInAnotherClone(MergeStrategy strategy) {
        fixture.repo.commit("coord.yaml", "strategy=" + strategy + "\n");
        Work work = fixture.start("ann, the first", "t1");
        commit(work, "file.txt", "line\n");
        work.submit().orElseThrow();
        fixture.drain(NOT_BROKEN);

        try (Engine stranger = new Engine(new InMemoryStore())) {
            MergeQueue elsewhere =
                    fixture.queues(fixture.repo.cloneTo(root.resolve("clone"))).open(stranger.session("reader"));
            assertThat(elsewhere.blame("file.txt").get(0).attribution())
                    .extracting(Attribution::agent, Attribution::task, Attribution::entry, Attribution::evidence)
                    .containsExactly("ann, the first", new TaskId("t1"), new EntryId("e1"), Evidence.TRAILERS);
        }
    }

    @Test
    void theForecastNamesRealConflictsAndNotMereOverlaps() {
        fixture.repo.commit("shared.txt", "1\n2\n3\n4\n5\n6\n7\n");
        Work top = fixture.start("ann", "top");
        Work alsoTop = fixture.start("bob", "also-top");
        Work bottom = fixture.start("cat", "bottom");
        commit(top, "shared.txt", "a\n2\n3\n4\n5\n6\n7\n");
        commit(alsoTop, "shared.txt", "b\n2\n3\n4\n5\n6\n7\n");
        commit(bottom, "shared.txt", "1\n2\n3\n4\n5\n6\nc\n");
        commit(bottom, "late.txt", "mine\n");
        fixture.repo.commit("late.txt", "theirs\n");

        assertThat(fixture.queue().forecast())
                .containsExactly(
                        new ForecastConflict(bottom.branch(), "main", List.of("late.txt")),
                        new ForecastConflict(alsoTop.branch(), top.branch(), List.of("shared.txt")));
    }

    private static CommitId commit(Work work, String file, String content) {
        return ScratchRepository.at(work.worktree()).commit(file, content);
    }
}
