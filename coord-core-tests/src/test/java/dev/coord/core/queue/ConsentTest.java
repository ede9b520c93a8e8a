package dev.coord.core.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.queue.Consent;
import dev.coord.queue.EntryId;
import dev.coord.queue.EntryState;
import dev.coord.queue.Fate;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerReport;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.queue.WaitingFor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsentTest {
    private final MemoryQueue fixture = new MemoryQueue();
    private final MergeQueue alice = fixture.as("alice");
    private final MergeQueue bob = fixture.as("bob");

    @AfterEach
    void close() {
        fixture.close();
        fixture.checks.assertWhatLandedWasChecked("tests");
    }

    @Test
    void othersPassAnEntryThatWaitsForApproval() {
        fixture.settings.approvals(1);
        Submission first = fixture.submit("first");
        Submission second = fixture.submit("second");
        alice.approve(second.id()).orElseThrow();

        fixture.drain();

        assertThat(fixture.landed()).containsExactly(second.id());
        assertThat(first.await(Duration.ZERO)).isInstanceOf(Fate.Unknown.class);
        assertThat(first.entry().consent()).isEqualTo(Consent.UNKNOWN);
        assertThat(first.entry().waitingFor()).isEqualTo(WaitingFor.APPROVAL);
    }

    @Test
    void onlyDistinctNamedReviewersOtherThanTheAuthorCount() {
        fixture.settings.approvals(2).reviewers(List.of("author", "alice", "bob"));
        EntryId entry = fixture.submit("one").id();

        assertThat(fixture.as("author").approve(entry).isRefused(ErrorCode.NOT_ALLOWED))
                .isTrue();
        assertThat(fixture.as("stranger").approve(entry).isRefused(ErrorCode.NOT_ALLOWED))
                .isTrue();
        alice.approve(entry).orElseThrow();
        assertThat(alice.approve(entry).orElseThrow().consent()).isEqualTo(Consent.UNKNOWN);
        assertThat(bob.approve(entry).orElseThrow().consent()).isEqualTo(Consent.GIVEN);
    }

    @Test
    void anApprovalNoLongerCountsOnceItsReviewerIsStruckOff() {
        fixture.settings.approvals(1);
        alice.approve(fixture.submit("one").id()).orElseThrow();
        fixture.settings.reviewers(List.of("bob"));

        assertThat(fixture.drain().landed()).isZero();
    }

    @Test
    void anObjectionOutweighsApprovalsUntilItIsRevoked() {
        EntryId entry = fixture.submit("one").id();
        alice.approve(entry).orElseThrow();
        assertThat(bob.object(entry, "It has no test.").orElseThrow().waitingOn())
                .isEqualTo("bob objects: It has no test.");
        assertThat(fixture.drain().landed()).isZero();

        bob.revoke(entry).orElseThrow();

        assertThat(fixture.drain().landed()).isOne();
    }

    @Test
    void aCommitAfterApprovalDoesNotLandOnIt() {
        fixture.settings.approvals(1);
        alice.approve(fixture.submit("one", "file", "reviewed").id()).orElseThrow();
        fixture.repository.commit("one", "file", "unreviewed");
        Submission replaced = fixture.submit("two", "other", "reviewed");
        alice.approve(replaced.id()).orElseThrow();
        Submission replacement = fixture.submit("two", "other", "unreviewed");

        fixture.drain();

        assertThat(fixture.repository.files(fixture.repository.tip("main"))).isEqualTo(Map.of("file", "reviewed"));
        assertThat(replaced.await(Duration.ZERO)).isInstanceOf(Fate.Withdrawn.class);
        assertThat(replacement.entry().reviews()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"revoke", "object", "withdraw", "pause"})
    void aChangeOfMindJustBeforeTheIntentStopsTheLanding(String how) {
        fixture.settings.approvals(1);
        EntryId entry = fixture.submit("one").id();
        alice.approve(entry).orElseThrow();
        fixture.at("after obstacle", () -> {
            switch (how) {
                case "revoke" -> alice.revoke(entry).orElseThrow();
                case "object" -> bob.object(entry, "No.").orElseThrow();
                case "withdraw" -> bob.withdraw(entry).orElseThrow();
                default -> bob.pause("Not now.");
            }
        });

        assertThat(fixture.drain().checkRuns()).isOne();

        assertThat(fixture.landed()).isEmpty();
    }

    @Test
    void onceTheIntentIsRecordedItIsTooLate() {
        EntryId entry = fixture.submit("one").id();
        alice.approve(entry).orElseThrow();
        List<Outcome<?>> answers = new CopyOnWriteArrayList<>();
        fixture.at(
                "move",
                () -> answers.addAll(List.of(
                        alice.revoke(entry), bob.object(entry, "No."), bob.withdraw(entry), bob.submit("one"))));

        fixture.drain();

        assertThat(answers).hasSize(4).allMatch(answer -> answer.isRefused(ErrorCode.TOO_LATE));
        assertThat(fixture.landed()).containsExactly(entry);
    }

    @Test
    void aRequiredCheckThatIsSilentOrTimesOutHasNotPassed() {
        fixture.settings.requiredChecks(List.of("ci", "scan"));
        Submission entry = fixture.submit("one");
        fixture.drain();
        CommitId candidate = entry.entry().candidate();
        alice.report(candidate, "ci", Verdict.passed()).orElseThrow();
        alice.report(candidate, "scan", new Verdict.TimedOut("No answer.")).orElseThrow();

        assertThat(fixture.drain())
                .extracting(MergerReport::landed, MergerReport::rejected)
                .containsExactly(0, 0);
        assertThat(entry.entry().waitingFor()).isEqualTo(WaitingFor.CHECK);

        alice.report(candidate, "scan", Verdict.passed()).orElseThrow();
        fixture.drain();
        assertThat(entry.entry().landedCommit()).isEqualTo(candidate);
    }

    @Test
    void aReportIsReadAgainWithTheIntent() {
        fixture.settings.requiredChecks(List.of("ci"));
        Submission entry = fixture.submit("one");
        fixture.drain();
        CommitId candidate = entry.entry().candidate();
        alice.report(candidate, "ci", Verdict.passed()).orElseThrow();
        fixture.at(
                "after obstacle",
                () -> alice.report(candidate, "ci", Verdict.failed("On second thought."))
                        .orElseThrow());

        fixture.drain();

        assertThat(entry.entry().rejection().summary()).contains("ci", "On second thought.");
        assertThat(alice.report(candidate, "ci", Verdict.passed()).isRefused(ErrorCode.TOO_LATE))
                .isTrue();
        assertThatThrownBy(() -> alice.report(candidate, "other", Verdict.passed()))
                .hasMessageContaining("required_checks");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void anOutsideSystemsFailureOnABatchIsNarrowedDownToOneEntry(int slots) {
        fixture.settings.requiredChecks(List.of("ci")).slots(slots);
        List<Submission> entries = IntStream.range(0, 8)
                .mapToObj(i -> fixture.submit("b" + i, "file" + i, i == 2 ? "ugly" : "good"))
                .toList();

        try (Merger merger = alice.startMerger()) {
            for (int round = 0; round < 30 && !alice.status().open().isEmpty(); round++) {
                merger.awaitIdle(MemoryQueue.WAIT).orElseThrow();
                alice.status().open().stream()
                        .map(QueueEntry::candidate)
                        .filter(Objects::nonNull)
                        .distinct()
                        .forEach(candidate -> alice.report(
                                candidate,
                                "ci",
                                fixture.repository.files(candidate).containsValue("ugly")
                                        ? Verdict.failed("Ugly.")
                                        : Verdict.passed()));
            }
        }

        assertThat(entries.get(2).entry().state()).isEqualTo(EntryState.REJECTED);
        assertThat(fixture.landed()).hasSize(7);
    }
}
