package example;

import static dev.coord.testkit.check.EventsAssert.assertThatEvents;
import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.Coordinator;
import dev.coord.ErrorCode;
import dev.coord.core.Coord;
import dev.coord.event.EventQuery;
import dev.coord.lease.Lease;
import dev.coord.queue.Fate;
import dev.coord.queue.Merger;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.testkit.FaultyStore;
import dev.coord.testkit.InMemoryQueue;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Ordinary tests of a harness: the real coord, with a clock, a network and a repository that the test controls. */
class StandInsTest {
    private static final Duration TTL = Duration.ofMinutes(30);

    private final ManualClock clock = new ManualClock();
    private final FaultyStore store = new FaultyStore(new InMemoryStore(clock));

    @AutoClose
    private final Coordinator coord =
            Coord.builder(store).platform(clock.platform()).open();

    private final Agent alice = coord.agent("alice");
    private final Agent bob = coord.agent("bob");

    @Test
    void holderThatSleptHasLostTheMutex() {
        Lease lease = alice.mutex("deploy").tryLock(TTL).orElseThrow();

        clock.advance(TTL);

        assertThatOutcome(bob.mutex("deploy").tryLock(TTL)).isOk();
        assertThatOutcome(lease.renew()).isRefused(ErrorCode.STALE_TOKEN);
    }

    @Test
    void lostReplyGrantsOnce() {
        store.inject(FaultyStore.Mishap.LOSE_REPLY);

        assertThatOutcome(alice.mutex("deploy").tryLock(TTL)).isOk();

        assertThatEvents(bob.events().read(EventQuery.all())).hasKinds("LeaseGranted");
    }

    @Test
    void ofTwoChangesThatFailTogetherOnlyTheFirstLands() {
        InMemoryQueue queue = InMemoryQueue.checkedBy(files -> files.containsKey("rename") && files.containsKey("call")
                ? Verdict.failed("No such method.")
                : Verdict.passed());
        queue.commit("one", "rename", "");
        queue.commit("two", "call", "");
        Submission first = queue.as(alice).submit("one").orElseThrow();
        Submission second = queue.as(bob).submit("two").orElseThrow();

        try (Merger merger = queue.as(coord.agent("merger")).startMerger()) {
            assertThat(second.await(Duration.ofMinutes(1))).isInstanceOf(Fate.Rejected.class);
        }

        assertThat(queue.landed()).containsExactly(first.id());
        assertThat(queue.files("main")).containsOnlyKeys("rename");
        queue.assertWhatLandedWasChecked();
    }
}
