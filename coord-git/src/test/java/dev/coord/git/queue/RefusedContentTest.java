package dev.coord.git.queue;

import static dev.coord.git.queue.QueueFixture.NOT_BROKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.queue.EntryState;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerReport;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The remote takes no branch that holds the file {@code secret}. */
@Tag("slow")
class RefusedContentTest {
    @TempDir
    Path root;

    private QueueFixture fixture;
    private ScratchRepository origin;

    @BeforeEach
    void create() throws IOException {
        fixture = new QueueFixture(root);
        origin = fixture.withRemote();
        origin.script("hooks/pre-receive", """
                while read old new ref; do
                  case $ref in refs/heads/*)
                    if git cat-file -e $new:secret 2>/dev/null; then echo 'no secrets here'; exit 1; fi
                  esac
                done""");
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void theCulpritIsRejectedWithTheRemotesWordsAndTheOthersLand() {
        fixture.submit("one", "one.txt", "1\n");
        Submission culprit = fixture.submit("two", "secret", "2\n");
        fixture.submit("three", "three.txt", "3\n");

        assertThat(fixture.drain(NOT_BROKEN).paused()).isNull();

        assertThat(origin.landedOn("main")).containsExactly("e1", "e3");
        assertThat(culprit.entry().rejection().summary()).contains("no secrets here");
    }

    @Test
    void aloneItIsNamedAndNotBlamedUntilTheNextEntryHasLanded() {
        Submission culprit = fixture.submit("one", "secret", "1\n");

        assertThat(fixture.drain(NOT_BROKEN).paused()).contains("e1", "no secrets here");
        assertThat(culprit.entry().state()).isEqualTo(EntryState.QUEUED);

        fixture.submit("two", "two.txt", "2\n");

        assertThat(fixture.drain(NOT_BROKEN).paused()).isNull();
        assertThat(origin.landedOn("main")).containsExactly("e2");
        assertThat(culprit.entry().state()).isEqualTo(EntryState.REJECTED);
    }

    @Test
    void aRemoteThatRefusesEveryLandingBlamesNobody() throws IOException {
        fixture.submit("one", "one.txt", "1\n");
        fixture.submit("two", "two.txt", "2\n");
        origin.script("hooks/pre-receive", "grep -q refs/heads/main || exit 0; echo frozen; exit 1");

        assertThat(fixture.drain(NOT_BROKEN))
                .returns(0, MergerReport::rejected)
                .extracting(MergerReport::paused)
                .asString()
                .contains("e1, e2", "frozen");

        Files.delete(origin.path().resolve("hooks/pre-receive"));
        fixture.queue().resume();
        assertThat(fixture.drain(NOT_BROKEN).landed()).isEqualTo(2);
    }

    @Test
    void soItIsWhereACandidateForAnOutsideSystemIsRefused() {
        fixture.repo.commit("coord.yaml", "required=ci\n");
        fixture.repo.git("push", "-q", "origin", "main");
        Submission culprit = fixture.submit("one", "secret", "1\n");
        Submission other = fixture.submit("two", "two.txt", "2\n");

        try (Merger merger = fixture.as("merger").startMerger(QueueFixture.QUICK)) {
            assertThat(merger.awaitIdle(QueueFixture.WAIT).orElseThrow().paused())
                    .isNull();
            assertThat(culprit.entry().waitingOn()).contains("refused");
            fixture.as("ci")
                    .report(other.entry().candidate(), "ci", Verdict.passed())
                    .orElseThrow();
            merger.awaitIdle(QueueFixture.WAIT).orElseThrow();
        }

        assertThat(origin.landedOn("main")).containsExactly("e2");
        assertThat(culprit.entry().rejection().summary()).contains("no secrets here");
    }
}
