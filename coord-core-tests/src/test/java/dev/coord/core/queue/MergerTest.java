package dev.coord.core.queue;

import static dev.coord.core.queue.MemoryQueue.NOTHING_BAD;
import static dev.coord.core.queue.MemoryQueue.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.engine.Signal;
import dev.coord.event.EventQuery;
import dev.coord.lease.Resource;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerReport;
import dev.coord.queue.Rejection;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.queue.WaitingFor;
import dev.coord.spi.Platform;
import dev.coord.testkit.repository.ScriptedChecks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergerTest {
    private final MemoryQueue fixture = new MemoryQueue();
    private final MergeQueue queue = fixture.as("operator");

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void priorityGoesFirstButNeverPastAnEntryThatHasWaitedTooLong() {
        EntryId old = submit("old", -1);
        fixture.clock.advance(Duration.ofHours(1));
        EntryId plain = submit("plain", 0);
        EntryId urgent = submit("urgent", 5);
        EntryId alsoUrgent = submit("also-urgent", 5);

        fixture.drain();

        assertThat(fixture.landed()).containsExactly(old, urgent, alsoUrgent, plain);
    }

    @ParameterizedTest
    @CsvSource({"bad, LANDED", "good, REJECTED"})
    void anEntryThatConflictsOnlyWithOneAheadWaitsForItsFate(String ahead, EntryState fate) {
        fixture.submit("ahead", "file", ahead);
        Submission behind = fixture.submit("behind", "file", "other");

        fixture.drain();

        assertThat(behind.entry().state()).isEqualTo(fate);
    }

    @Test
    void aChangeThatTheTargetAlreadyHasIsRejectedAsSuch() {
        fixture.submit("one", "file", "same");
        Submission twin = fixture.submit("two", "file", "same");

        fixture.drain();

        assertThat(twin.entry().rejection().reason()).isEqualTo(Rejection.Reason.NOTHING_TO_ADD);
    }

    @Test
    void aFlakeIsCountedAndBlamesNobody() {
        fixture.settings.maxBatch(1);
        Set<Map<String, String>> seen = ConcurrentHashMap.newKeySet();
        fixture.script = (check, files) -> seen.add(files) ? Verdict.failed("First try.") : Verdict.passed();
        List<EntryId> entries =
                List.of(fixture.submit("one").id(), fixture.submit("two").id());

        fixture.drain();

        assertThat(fixture.landed()).isEqualTo(entries);
        assertThat(queue.status().flakes()).isEqualTo(Map.of("tests", 2));
    }

    @Test
    void aRedTargetBlamesNobodyAndItsFixLandsOutOfTurn() {
        fixture.settings.maxBatch(1);
        fixture.repository.commit("main", "file", "bad");
        Submission innocent = fixture.submit("innocent");

        assertThat(fixture.drain().rejected()).isZero();
        assertThat(innocent.entry().waitingFor()).isEqualTo(WaitingFor.RED_TARGET);
        assertThat(queue.status().redTarget()).contains("Something is bad.");

        Submission fix = fixture.submit("fix", "file", "mended");
        fixture.drain();

        assertThat(fixture.landed()).containsExactly(fix.id(), innocent.id());
        assertThat(queue.status().redTarget()).isNull();
    }

    @Test
    void resumingChecksARedTargetAgain() {
        fixture.script = (check, files) -> Verdict.failed("The database is down.");
        Submission entry = fixture.submit("one");
        try (Merger merger = queue.startMerger()) {
            merger.awaitIdle(WAIT).orElseThrow();
            fixture.script = NOTHING_BAD;

            queue.resume();

            assertThat(entry.await(WAIT).hasLanded()).isTrue();
        }
    }

    @Test
    void anEntryWithWhichAloneACheckHangsOrCannotRunIsRejectedForThat() {
        fixture.script = (check, files) -> files.containsKey("hangs")
                ? new Verdict.TimedOut("Too slow.")
                : files.containsKey("wrecks") ? new Verdict.CouldNotRun("No script.") : Verdict.passed();
        Submission hangs = fixture.submit("hangs");
        Submission wrecks = fixture.submit("wrecks");

        assertThat(fixture.drain().paused()).isNull();

        assertThat(hangs.entry().rejection().reason()).isEqualTo(Rejection.Reason.CHECKS_TIMED_OUT);
        assertThat(wrecks.entry().rejection().reason()).isEqualTo(Rejection.Reason.CHECKS_COULD_NOT_RUN);
    }

    @Test
    void withdrawingAnEntryCancelsItsCheck() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        fixture.script = (check, files) -> {
            started.countDown();
            if (files.containsKey("doomed")) {
                new Signal(Platform.system()).await(Limits.LONGEST);
            }
            return Verdict.passed();
        };
        Submission doomed = fixture.submit("doomed");
        Submission behind = fixture.submit("behind");
        try (Merger merger = queue.startMerger()) {
            started.await();

            queue.withdraw(doomed.id()).orElseThrow();

            assertThat(behind.await(WAIT).hasLanded()).isTrue();
        }
        assertThat(fixture.landed()).containsExactly(behind.id());
    }

    @Test
    void theSlotsCheckAtTheSameTime() {
        fixture.settings.slots(3);
        CountDownLatch all = new CountDownLatch(3);
        fixture.script = (check, files) -> {
            all.countDown();
            try {
                all.await();
            } catch (InterruptedException e) {
                return Verdict.failed("Cancelled.");
            }
            return Verdict.passed();
        };
        IntStream.range(0, 6).forEach(i -> fixture.submit("b" + i));

        assertThat(fixture.drain().landed()).isEqualTo(6);
    }

    @Test
    void aPausedQueueChecksNothing() {
        Submission entry = fixture.submit("one");
        queue.pause("Release day.");

        assertThat(fixture.drain()).isEqualTo(new MergerReport(0, 0, 0, "Release day."));
        assertThat(entry.entry().waitingFor()).isEqualTo(WaitingFor.PAUSED);

        queue.resume();
        assertThat(fixture.drain()).isEqualTo(new MergerReport(1, 0, 1, null));
    }

    @Test
    void aSecondMergerStandsByAndTakesOver() {
        try (Merger first = queue.startMerger();
                Merger second = queue.startMerger()) {
            assertThat(second.isActive()).isFalse();
            fixture.submit("one");
            assertThat(second.awaitIdle(WAIT).orElseThrow().landed()).isZero();
            assertThat(fixture.landed()).hasSize(1);

            first.close();
            fixture.submit("two");

            assertThat(second.awaitIdle(WAIT).orElseThrow().landed()).isOne();
        }
    }

    @Test
    void aCheckIsSkippedOnlyForAChangeWithinOtherDeclaredScopes() {
        declareScopes();

        assertThat(checksFor("web/page")).containsExactly("web", "lint");
        assertThat(checksFor("api/handler")).containsExactly("api", "lint");
        assertThat(checksFor("shared/library")).containsExactly("web", "api", "lint");
    }

    @Test
    void aPassIsReusedWhenOnlyOtherScopesDiffer() {
        declareScopes();
        fixture.settings.maxBatch(1).slots(2);
        fixture.submit("one", "web/page", "good");
        fixture.submit("two", "api/handler", "good");
        fixture.submit("three", "api/other", "good");

        assertThat(fixture.drain().landed()).isEqualTo(3);

        CommitId last = fixture.repository.tip("main");
        assertThat(fixture.checks.runs())
                .filteredOn(run -> run.commit().equals(last))
                .extracting(ScriptedChecks.Run::check)
                .containsExactly("api", "lint");
    }

    @Test
    void aRepeatedSubmissionGetsItsFirstAnswerEvenAfterTheLanding() {
        fixture.repository.commit("one", "file", "good");
        MergeQueue once = fixture.queues().open(fixture.engine.session("author").withRequestId("r1"));
        EntryId first = once.submit("one").orElseThrow().id();
        fixture.drain();

        assertThat(once.submit("one").orElseThrow().id()).isEqualTo(first);
    }

    @Test
    void aBranchWithAnOwnerOrOnAnothersExclusivePathsIsRefused() {
        fixture.repository.commit("leased", "file", "good");
        fixture.repository.commit("intruder", "auth/login", "good");
        fixture.agent("holder").leases().acquire(Resource.branch("leased")).orElseThrow();
        fixture.agent("holder")
                .claims()
                .declare(ClaimRequest.paths("auth/**").exclusive())
                .orElseThrow();

        assertThat(queue.submit("leased").isRefused(ErrorCode.HELD)).isTrue();
        assertThat(queue.submit("intruder").isRefused(ErrorCode.OVERLAP)).isTrue();
    }

    @Test
    void theLastHundredFinishedEntriesAreListedAndTheLastThousandKept() {
        fixture.repository.commit("one", "file", "good");
        for (int i = 0; i < 1002; i++) {
            queue.submit("one").orElseThrow();
        }

        assertThat(queue.status().entries())
                .hasSize(101)
                .extracting(entry -> entry.id().value())
                .startsWith("e1002", "e1001", "e1000");
        assertThat(queue.submission(new EntryId("e2")).entry().state()).isEqualTo(EntryState.WITHDRAWN);
        assertThatThrownBy(() -> queue.submission(new EntryId("e1")).entry()).hasMessageContaining("no entry");
    }

    @Test
    void theReadyMadeCheckNoticesALandingThatWasNotChecked() {
        fixture.settings.checks(List.of());
        fixture.submit("one");
        fixture.drain();

        assertThatThrownBy(() -> fixture.checks.assertWhatLandedWasChecked("tests"))
                .hasMessageContaining("never passed");
    }

    private EntryId submit(String branch, int priority) {
        fixture.repository.commit(branch, branch, "good");
        return queue.submit(branch, priority).orElseThrow().id();
    }

    private void declareScopes() {
        fixture.settings
                .scope("web", List.of("web/"))
                .scope("api", List.of("api/**"))
                .checks(List.of(
                        ScriptedChecks.named("web").withScopes(List.of("web")),
                        ScriptedChecks.named("api").withScopes(List.of("api")),
                        ScriptedChecks.named("lint")));
    }

    private List<String> checksFor(String path) {
        int before = fixture.checks.runs().size();
        fixture.submit("changes-" + path, path, "good");
        fixture.drain();
        return fixture.checks.runs().stream()
                .skip(before)
                .map(ScriptedChecks.Run::check)
                .toList();
    }

    @Test
    void aRewindToTheMiddleOfABatchBeforeItIsRecordedLeavesItsStartLanded() {
        List<Submission> entries = List.of(fixture.submit("one"), fixture.submit("two"));
        fixture.at("after move", () -> {
            assertThat(fixture.landed()).hasSize(2);
            List<CommitId> history = fixture.repository.mainline(fixture.repository.tip("main"));
            fixture.repository.reset("main", history.get(1));
        });

        assertThat(fixture.drain().landed()).isEqualTo(2);

        assertThat(fixture.landed())
                .containsExactly(entries.get(0).id(), entries.get(1).id());
        assertThat(entries).allMatch(entry -> entry.entry().state() == EntryState.LANDED);
        assertThat(fixture.agent("operator").events().read(EventQuery.all().kinds("EntryRequeued")))
                .hasSize(1);
    }
}
